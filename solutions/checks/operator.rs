use anyhow::{Result, ensure};
use arrays::Array;
use judge::cost::BYTES_WRITTEN;
use judge::{Seen, Trial, expect_values, random};
use onnx::{Model, Operator, Session, writer};

pub fn check(trial: &Trial, answer: fn() -> Operator) -> Result<()> {
    let mut model = Model::default().output("y", "n c h w").input("x", "n c h w");
    let names = ["x", "scale", "bias", "mean", "variance"];
    model = names[1..].iter().fold(model, |model, name| model.input(name, "c"));
    let model =
        model.node_with("BatchNormalization", &names, "y", vec![writer::float("epsilon", 0.5)]);
    let operator = answer();
    // Under any other name it would never run, and the runner's own would take its place.
    ensure!(operator.name == "BatchNormalization", "its name must stay `BatchNormalization`");
    let session = Session::with_operators(trial, &model, &[operator])?;
    for shape @ [n, c, h, w] in
        trial.sizes([[2, 3, 3, 3], [1, 1, 1, 1], [3, 5, 7, 31]], [32, 64, 56, 56])
    {
        let (x, [scale, bias, mean, variance]) = (
            random(1, n * c * h * w, 5.0..9.0),
            [2, 3, 4, 5].map(|seed| random(seed, c, 1.0..4.0)),
        );
        let y = |(i, x): (usize, &f32)| {
            let at = i / (h * w) % c;
            (x - mean[at]) / (variance[at] + 0.5).sqrt() * scale[at] + bias[at]
        };
        let expected: Vec<f32> = x.iter().enumerate().map(y).collect();
        let inputs = || -> Result<Vec<Array>> {
            let small = [&scale, &bias, &mean, &variance]
                .map(|numbers| Array::from_slice(trial, &[c], numbers));
            [Array::from_slice(trial, &shape, &x)].into_iter().chain(small).collect()
        };
        let technique = |seen: &Seen| {
            ensure!(seen.downloads().is_empty(), "it copies to the host");
            let passes = seen.total(&BYTES_WRITTEN) as usize / (4 * x.len());
            ensure!(
                x.len() < 1000 || passes <= 2,
                "it goes over the large array {passes} times\n\
                 help: work out one factor and one shift for each channel, on the small arrays"
            );
            Ok(())
        };
        trial.case(
            &format!("the shape {shape:?}"),
            || session.run(inputs()?),
            |outputs, _| expect_values(&expected, &outputs[0].to_vec()?, 1e-4),
            technique,
        )?;
    }
    Ok(())
}
