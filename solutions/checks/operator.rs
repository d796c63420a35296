use anyhow::{Context, Result, ensure};
use arrays::Array;
use gpu::Device;
use judge::{expect_values, random};
use onnx::{Model, Operator, Session, writer};

pub fn check(device: &Device, answer: fn() -> Operator) -> Result<()> {
    let mut model = Model::default().output("y", "n c h w").input("x", "n c h w");
    let names = ["x", "scale", "bias", "mean", "variance"];
    model = names[1..].iter().fold(model, |model, name| model.input(name, "c"));
    let model =
        model.node_with("BatchNormalization", &names, "y", vec![writer::float("epsilon", 0.5)]);
    let session = Session::with_operators(device, &model, &[answer()])?;
    for shape @ [n, c, h, w] in [[2, 3, 3, 3], [1, 1, 1, 1], [3, 5, 7, 31]] {
        let (x, [scale, bias, mean, variance]) = (
            random(1, n * c * h * w, 5.0..9.0),
            [2, 3, 4, 5].map(|seed| random(seed, c, 1.0..4.0)),
        );
        let y = |(i, x): (usize, &f32)| {
            let at = i / (h * w) % c;
            (x - mean[at]) / (variance[at] + 0.5).sqrt() * scale[at] + bias[at]
        };
        let expected: Vec<f32> = x.iter().enumerate().map(y).collect();
        let check = || {
            let small = [&scale, &bias, &mean, &variance]
                .map(|numbers| Array::from_slice(device, &[c], numbers));
            let inputs = [Array::from_slice(device, &shape, &x)]
                .into_iter()
                .chain(small)
                .collect::<Result<_>>()?;
            let (outputs, log) = device.logged(|| session.run(inputs));
            expect_values(&expected, &outputs?[0].to_vec()?, 1e-4)?;
            ensure!(log.downloads().is_empty(), "the result is right, but it copies to the host");
            let passes = log.counters().global_store_bytes as usize / (4 * x.len());
            ensure!(
                x.len() < 1000 || passes <= 2,
                "the result is right, but it goes over the large array {passes} times"
            );
            Ok(())
        };
        check().with_context(|| format!("with the shape {shape:?}:"))?;
    }
    Ok(())
}
