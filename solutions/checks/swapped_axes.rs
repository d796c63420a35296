use anyhow::{Context, Result, bail, ensure};
use gpu::{Buffer, Device, Stream};
use judge::{expect_values, random_bytes};

type SwappedAxes = fn(&Stream, &Buffer<u8>, (u32, u32), u32) -> gpu::Result<Buffer<u8>>;

pub fn check(device: &Device, answer: SwappedAxes) -> Result<()> {
    let stream = &device.default_stream();
    for (height, width, frames) in [(8, 64, 3), (1, 1, 1), (67, 5, 2), (33, 101, 5)] {
        let greys = random_bytes(1, (width * height) as usize, 256);
        let frame =
            |frame: u32| greys.iter().map(move |grey| (u32::from(*grey) * frame / frames) as u8);
        let picture = stream.clone_htod(&greys)?;
        let (film, log) = device
            .logged(|| stream.clone_dtoh(&answer(stream, &picture, (height, width), frames)?));
        let check = || {
            let film = film?;
            if let Some(warning) = log.findings().next() {
                bail!("{}", warning.render(kernels::images::CODE.sources, false));
            }
            expect_values(&(1..=frames).flat_map(frame).collect::<Vec<_>>(), &film, 0.0)?;
            let [(_, config)] = log.launches()[..] else { bail!("there should be one launch") };
            let (grid, block) = (config.grid_dim, config.block_dim);
            ensure!(
                block.count() == 256 && block.x.is_multiple_of(32),
                "blocks of {block} are not 256 threads with a warp along a row"
            );
            let enough = width.div_ceil(block.x) * height.div_ceil(block.y) * frames;
            ensure!(
                grid.count() == u64::from(enough),
                "there are {grid} blocks, and {enough} are enough"
            );
            Ok(())
        };
        check().with_context(|| format!("with a picture {width} wide and {height} high:"))?;
    }
    Ok(())
}
