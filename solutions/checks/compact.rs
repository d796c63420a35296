use anyhow::{Result, ensure};
use gpu::{Arg, LaunchConfig};
use judge::cost::LOADS;
use judge::technique::{by_whole_warps, reads_at_most};
use judge::{Answer, Case, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    let small = [1, 2, 31, 33, 256, 257, 1009, 4099, 0]
        .into_iter()
        .flat_map(|len| [(len, 60), (len, 0), (len, 99)]);
    for (len, limit) in answer.trial.sizes(small, (1 << 16, 60)) {
        let readings = random_whole(1, len, 1..100);
        let expected: Vec<u32> = readings.iter().copied().filter(|x| *x > limit).collect();
        let (input, kept) =
            (answer.stream.clone_htod(&readings)?, answer.stream.alloc(expected.len())?);
        let case =
            Case::new(format!("{len} reading(s) and a limit of {limit}"), LaunchConfig::new(1, 32));
        answer.run(
            &case,
            &[Arg::slice(&input), Arg::value(limit), Arg::pointer(&kept)],
            &kept,
            &expected,
            |seen| {
                let advice =
                    "each lane needs only its own reading: the vote tells it of the others";
                reads_at_most(seen, 3 * len, advice)?;
                by_whole_warps(seen, &LOADS, len)?;
                ensure!(
                    answer.ptx.contains("vote.sync.ballot"),
                    "it holds no vote, and the task is to use `warp::ballot`"
                );
                Ok(())
            },
        )?;
    }
    Ok(())
}
