use anyhow::Result;
use gpu::Arg;
use judge::{Answer, random};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let prices = random(1, len, 5.0..50.0);
        let expected: Vec<f32> = prices.windows(2).map(|days| days[1] - days[0]).collect();
        let (input, output) =
            (answer.stream.clone_htod(&prices)?, answer.stream.alloc(expected.len())?);
        answer.expect(
            len,
            &[Arg::slice(&input), Arg::pointer(&output)],
            &output,
            &expected,
            0.0,
        )?;
    }
    Ok(())
}
