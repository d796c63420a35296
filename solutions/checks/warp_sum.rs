use anyhow::{Result, ensure};
use gpu::Arg;
use judge::technique::reads_at_most;
use judge::{Answer, Case, SIZES, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for len in SIZES {
        let numbers = random_whole(1, len, 1..1000);
        let totals = numbers.chunks(32).flat_map(|group| vec![group.iter().sum(); group.len()]);
        let (input, output) =
            (answer.stream.clone_htod(&numbers)?, answer.stream.alloc::<u32>(len)?);
        let arguments = [Arg::slice(&input), Arg::pointer(&output)];
        answer.run(
            &Case::any_blocks(len),
            &arguments,
            &output,
            &totals.collect::<Vec<_>>(),
            |counters| {
                ensure!(
                    counters.shared_store_requests + counters.atomics == 0,
                    "it uses shared memory or atomics"
                );
                reads_at_most(counters, len)
            },
        )?;
    }
    Ok(())
}
