use anyhow::Result;
use gpu::Arg;
use judge::{Answer, random};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let celsius = random(1, len, -10.0..100.0);
        let expected: Vec<f32> = celsius.iter().map(|c| c * 1.8 + 32.0).collect();
        let (input, output) = (answer.stream.clone_htod(&celsius)?, answer.stream.alloc(len)?);
        answer.expect(
            len,
            &[Arg::slice(&input), Arg::pointer(&output)],
            &output,
            &expected,
            1e-5,
        )?;
    }
    Ok(())
}
