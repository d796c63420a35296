use anyhow::Result;
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, LONG, random};

pub fn check(answer: &Answer) -> Result<()> {
    let walk = |start: &u32| {
        let next = |n: &u64| (*n != 1).then(|| if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 });
        std::iter::successors(Some(u64::from(*start)), next).count() as u32 - 1
    };
    for len in answer.trial.sizes([1, 2, 31, 33, 256, 257, 1009, 4099, 0], LONG / 4) {
        let mut starts: Vec<u32> =
            random(1, len, 2.0..5000.0).into_iter().map(|x| x as u32).collect();
        // No steps at all, and two walks that outgrow 32 bits.
        starts
            .iter_mut()
            .skip(1)
            .step_by(13)
            .zip([1, 159_487, u32::MAX])
            .for_each(|(start, hard)| *start = hard);
        let expected: Vec<u32> = starts.iter().map(walk).collect();
        let (input, output) = (answer.stream.clone_htod(&starts)?, answer.stream.alloc(len)?);
        let arguments = [Arg::slice(&input), Arg::pointer(&output)];
        answer.run(&Case::any_blocks(len), &arguments, &output, &expected, any)?;
    }
    Ok(())
}
