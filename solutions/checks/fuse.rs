use anyhow::Result;
use gpu::Arg;
use judge::technique::reads_at_most;
use judge::{Answer, Case, SIZES, random};

pub fn check(answer: &Answer) -> Result<()> {
    for len in SIZES {
        let numbers = random(1, len, 1.0..9.0);
        let expected: Vec<f32> = numbers.iter().map(|x| (2.0 * x + 1.0).powi(2) - x).collect();
        let (x, y) = (answer.stream.clone_htod(&numbers)?, answer.stream.alloc(len)?);
        let case = Case { tolerance: 1e-5, ..Case::any_blocks(len) };
        let arguments = [Arg::pointer(&x), Arg::pointer(&y), Arg::value(len)];
        answer.run(&case, &arguments, &y, &expected, |counters| reads_at_most(counters, len))?;
    }
    Ok(())
}
