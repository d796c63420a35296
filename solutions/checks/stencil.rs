use anyhow::Result;
use gpu::Arg;
use judge::technique::reads_at_most;
use judge::{Answer, Case, SIZES, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for len in SIZES {
        let signal = random_whole(1, len, 1..1000);
        let padded = [&[0, 0], &signal[..], &[0, 0]].concat();
        let expected: Vec<u32> = padded.windows(5).map(|five| five.iter().sum()).collect();
        let (input, output) = (answer.stream.clone_htod(&signal)?, answer.stream.alloc(len)?);
        let arguments = [Arg::slice(&input), Arg::pointer(&output)];
        answer.run(&Case::list(len, 256), &arguments, &output, &expected, |counters| {
            reads_at_most(counters, len + 4 * len.div_ceil(256))
        })?;
    }
    Ok(())
}
