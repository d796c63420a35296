use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::technique::any;
use judge::{Answer, Case, SIZES, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for (len, limit) in SIZES.into_iter().flat_map(|len| [(len, 60), (len, 0), (len, 99)]) {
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
            any,
        )?;
    }
    Ok(())
}
