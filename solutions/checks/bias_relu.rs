use anyhow::Result;
use gpu::Arg;
use judge::cost::BYTES_WRITTEN;
use judge::technique::at_most;
use judge::{Answer, Case, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    // Small whole numbers, whose sums are exact in any order.
    let whole = |seed, len| {
        random_whole(seed, len, 0..9).into_iter().map(|x| x as f32 - 4.0).collect::<Vec<_>>()
    };
    for (shape @ (rows, columns), k) in
        answer.shapes().into_iter().zip([2, 1, 5].into_iter().cycle())
    {
        let (x, w, bias) = (whole(1, rows * k), whole(2, k * columns), whole(3, columns));
        let sum = |i: usize| {
            (0..k).map(|j| x[i / columns * k + j] * w[j * columns + i % columns]).sum::<f32>()
        };
        let expected: Vec<f32> =
            (0..rows * columns).map(|i| (sum(i) + bias[i % columns]).max(0.0)).collect();
        let [x, w, bias] = [x, w, bias].map(|numbers| answer.stream.clone_htod(&numbers));
        let (x, w, bias, y) = (x?, w?, bias?, answer.stream.alloc(rows * columns)?);
        let arguments =
            [Arg::slice(&x), Arg::slice(&w), Arg::slice(&bias), Arg::pointer(&y), Arg::value(k)];
        answer.run(&Case::table(shape, (32, 4)), &arguments, &y, &expected, |seen| {
            at_most(seen, &BYTES_WRITTEN, y.num_bytes())
        })?;
    }
    Ok(())
}
