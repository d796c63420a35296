use anyhow::Result;
use gpu::{Arg, Counters};
use judge::cost::LOADS;
use judge::technique::{blame, by_whole_warps, reads_at_most};
use judge::{Answer, Case, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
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
            |seen| {
                let other_ways =
                    |counters: &Counters| counters.shared_store_requests + counters.atomics;
                let advice = "a shuffle passes a number from lane to lane, with no memory between";
                if other_ways(&seen.counters()) > 0 {
                    return Err(blame(
                        "it uses shared memory or atomics".into(),
                        seen.costliest(other_ways),
                        advice,
                    ));
                }
                reads_at_most(seen, len, advice)?;
                by_whole_warps(seen, &LOADS, len)
            },
        )?;
    }
    Ok(())
}
