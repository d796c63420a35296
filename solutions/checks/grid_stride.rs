use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::technique::coalesced;
use judge::{Answer, Case, random};

pub fn check(answer: &Answer) -> Result<()> {
    for (blocks, block) in answer.trial.sizes([(3, 64), (1, 1), (7, 96), (43, 128)], (1024, 256)) {
        for len in answer.lengths() {
            let (numbers, factor) = (random(1, len, 1.0..9.0), 1.5 + blocks as f32);
            let expected: Vec<f32> = numbers.iter().map(|x| factor * x).collect();
            let (input, output) = (answer.stream.clone_htod(&numbers)?, answer.stream.alloc(len)?);
            let case = Case::new(format!("{len} element(s)"), LaunchConfig::new(blocks, block));
            let arguments = [Arg::slice(&input), Arg::value(factor), Arg::pointer(&output)];
            answer.run(&case, &arguments, &output, &expected, |seen| coalesced(seen, 4))?;
        }
    }
    Ok(())
}
