use anyhow::Result;
use gpu::Arg;
use judge::cost::LOADS;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, LONG, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    let small =
        [(256, -500), (3, -2000), (1, -2000), (129, -500), (1009, i32::MIN), (16_411, -500)];
    for (len, lowest) in answer.trial.sizes(small, (LONG, -500)) {
        let heights: Vec<i32> =
            random_whole(1, len, 0..1000).iter().map(|x| lowest + *x as i32).collect();
        let expected: Vec<i32> =
            heights.chunks(128).filter_map(|own| own.iter().copied().max()).collect();
        let (input, peaks) =
            (answer.stream.clone_htod(&heights)?, answer.stream.alloc(expected.len())?);
        answer.run(
            &Case::list(len, 128),
            &[Arg::slice(&input), Arg::pointer(&peaks)],
            &peaks,
            &expected,
            |seen| by_whole_warps(seen, &LOADS, len),
        )?;
    }
    Ok(())
}
