use anyhow::{Context, Result, bail, ensure};
use gpu::{Device, Stream};
use judge::{SIZES, expect_values, random};

pub fn check(device: &Device, answer: fn(&Stream, &[f32]) -> gpu::Result<Vec<f32>>) -> Result<()> {
    for len in SIZES {
        let numbers = random(1, len, -100.0..100.0);
        let (actual, log) = device.logged(|| answer(&device.default_stream(), &numbers));
        let check = || {
            let actual = actual?;
            if let Some(warning) = log.findings().next() {
                bail!("{}", warning.render(kernels::first::CODE.sources, false));
            }
            expect_values(&numbers.iter().map(|x| 2.0 * x).collect::<Vec<_>>(), &actual, 0.0)?;
            match log.launches()[..] {
                [] if len == 0 => {}
                [("double", config)] => {
                    let (blocks, needed) = (config.grid_dim.count(), len.div_ceil(256) as u64);
                    ensure!(
                        config.block_dim == 256.into(),
                        "blocks should have 256 threads, but have {}",
                        config.block_dim
                    );
                    ensure!(
                        blocks == needed,
                        "the launch has {blocks} blocks, and {needed} are enough"
                    );
                }
                ref all => {
                    bail!("there should be one launch, of `double`, but there were {}", all.len())
                }
            }
            Ok(())
        };
        check().with_context(|| format!("with {len} number(s):"))?;
    }
    Ok(())
}
