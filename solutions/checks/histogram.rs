use anyhow::Result;
use gpu::Arg;
use judge::technique::global_atomics_at_most;
use judge::{Answer, Case, SIZES, random_bytes};

pub fn check(answer: &Answer) -> Result<()> {
    for len in SIZES {
        let (ages, mut expected) = (random_bytes(1, len, 116), [0u32; 10]);
        ages.iter().for_each(|age| expected[usize::from(*age).min(99) / 10] += 1);
        let (input, counts) = (answer.stream.clone_htod(&ages)?, answer.stream.alloc_zeros(10)?);
        let (case, arguments) = (Case::any_blocks(len), [Arg::slice(&input), Arg::slice(&counts)]);
        answer.run(&case, &arguments, &counts, &expected, |counters| {
            global_atomics_at_most(counters, 10 * case.config.grid_dim.count())
        })?;
    }
    Ok(())
}
