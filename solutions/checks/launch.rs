use anyhow::{Result, bail, ensure};
use gpu::Stream;
use judge::technique::works_on_the_device;
use judge::{Seen, Trial, expect_values, random};

pub fn check(trial: &Trial, answer: fn(&Stream, &[f32]) -> gpu::Result<Vec<f32>>) -> Result<()> {
    for len in trial.lengths() {
        let numbers = random(1, len, -100.0..100.0);
        let expected: Vec<f32> = numbers.iter().map(|x| 2.0 * x).collect();
        trial.case(
            &format!("{len} number(s)"),
            || answer(&trial.default_stream(), &numbers),
            |actual, _| expect_values(&expected, &actual, 0.0),
            |seen| one_launch(seen, len),
        )?;
    }
    Ok(())
}

fn one_launch(seen: &Seen, len: usize) -> Result<()> {
    let config = match seen.launches()[..] {
        [] if len == 0 => return Ok(()),
        [("double", config)] => config,
        ref all => bail!("there should be one launch, of `double`, but there were {}", all.len()),
    };
    let threads = config.block_dim;
    ensure!(threads == 256.into(), "blocks should have 256 threads, but have {threads}");
    let blocks = config.grid_dim.count();
    let needed = len.div_ceil(256) as u64;
    ensure!(blocks == needed, "the launch has {blocks} blocks, and {needed} are enough");
    works_on_the_device(seen, 4 * len)?;
    let back: u64 = seen.downloads().iter().sum();
    ensure!(back >= 4 * len as u64, "it does not come from the device: copy the output back");
    Ok(())
}
