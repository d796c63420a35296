use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, LONG, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for (rings, steps) in
        answer.trial.sizes([(1, 1), (1, 2), (3, 7), (5, 0), (67, 3)], (LONG / 256, 16))
    {
        let start = random_whole(1, 64 * rings, 0..10_000);
        let step = |cells: Vec<u32>, _| {
            let near = |i: usize, along: usize| cells[i / 64 * 64 + (i + along) % 64];
            (0..cells.len()).map(|i| (near(i, 63) + cells[i] + near(i, 1)) / 3).collect()
        };
        let expected = (0..steps).fold(start.clone(), step);
        let (input, output) =
            (answer.stream.clone_htod(&start)?, answer.stream.alloc(start.len())?);
        let case = Case {
            given: format!("{rings} ring(s) and {steps} step(s)"),
            ..Case::list(start.len(), 64)
        };
        let arguments = [Arg::slice(&input), Arg::value::<u32>(steps), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            by_whole_warps(seen, &STORES, start.len())
        })?;
    }
    Ok(())
}
