use anyhow::Result;
use gpu::Arg;
use judge::cost::{ATOMICS, LOADS};
use judge::technique::{at_most_or, by_whole_warps};
use judge::{Answer, Case, random_bytes};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let (ages, mut expected) = (random_bytes(1, len, 116), [0u32; 10]);
        ages.iter().for_each(|age| expected[usize::from(*age).min(99) / 10] += 1);
        let (input, counts) = (answer.stream.clone_htod(&ages)?, answer.stream.alloc_zeros(10)?);
        let (case, arguments) = (Case::any_blocks(len), [Arg::slice(&input), Arg::slice(&counts)]);
        answer.run(&case, &arguments, &counts, &expected, |seen| {
            let advice = "count in the block's own bins, and hand in each bin once";
            at_most_or(seen, &ATOMICS, 10 * case.config.grid_dim.count() as usize, advice)?;
            by_whole_warps(seen, &LOADS, len)
        })?;
    }
    Ok(())
}
