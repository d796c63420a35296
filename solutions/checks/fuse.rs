use anyhow::Result;
use gpu::Arg;
use judge::cost::{BYTES_WRITTEN, STORES};
use judge::technique::{at_most_or, by_whole_warps, reads_at_most};
use judge::{Answer, Case, random};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let numbers = random(1, len, 1.0..9.0);
        let expected: Vec<f32> = numbers.iter().map(|x| (2.0 * x + 1.0).powi(2) - x).collect();
        let (x, y) = (answer.stream.clone_htod(&numbers)?, answer.stream.alloc(len)?);
        let case = Case { tolerance: 1e-5, ..Case::any_blocks(len) };
        let arguments = [Arg::pointer(&x), Arg::pointer(&y), Arg::value(len)];
        answer.run(&case, &arguments, &y, &expected, |seen| {
            let advice = "keep each step's result in a variable, and not in memory";
            reads_at_most(seen, len, advice)?;
            at_most_or(seen, &BYTES_WRITTEN, 4 * len, advice)?;
            by_whole_warps(seen, &STORES, len)
        })?;
    }
    Ok(())
}
