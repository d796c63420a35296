use anyhow::{Context, Result, bail, ensure};
use gpu::{Device, LaunchConfig};

pub fn check(_: &Device, answer: fn(u32, u32) -> Option<LaunchConfig>) -> Result<()> {
    let lengths = [1000, 300, 1, 33, 768, 769, 4099, 16_768, 33_537, 1_000_003, u32::MAX, 0];
    for (multiprocessors, len) in [4, 40, 132].into_iter().flat_map(|m| lengths.map(|len| (m, len)))
    {
        let check = || {
            let config = match (answer(len, multiprocessors), len) {
                (None, 0) => return Ok(()),
                (Some(_), 0) => bail!("there should be no launch"),
                (config, _) => config.context("there should be a launch")?,
            };
            let mut block = 256;
            while block > 32 && len.div_ceil(block) < multiprocessors {
                block /= 2;
            }
            let (found, missed) =
                (config.block_dim, u64::from(len).saturating_sub(config.threads()));
            ensure!(found == block.into(), "blocks should have {block} threads, but have {found}");
            ensure!(missed == 0, "{missed} elements are left without a thread");
            let (found, enough) = (config.grid_dim, len.div_ceil(block));
            ensure!(found == enough.into(), "there are {found} blocks, and {enough} are enough");
            Ok(())
        };
        check().with_context(|| {
            format!("with {len} element(s) and {multiprocessors} multiprocessors:")
        })?;
    }
    Ok(())
}
