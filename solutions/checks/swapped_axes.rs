use anyhow::{Result, bail, ensure};
use gpu::{Buffer, Stream};
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use judge::{Seen, Trial, expect_values, random_bytes};

type SwappedAxes = fn(&Stream, &Buffer<u8>, (u32, u32), u32) -> gpu::Result<Buffer<u8>>;

pub fn check(trial: &Trial, answer: SwappedAxes) -> Result<()> {
    let stream = &trial.default_stream();
    let small = [(8u32, 64u32, 3), (1, 1, 1), (67, 5, 2), (33, 101, 5)];
    for (height, width, frames) in trial.sizes(small, (1080, 1920, 24)) {
        let greys = random_bytes(1, (width * height) as usize, 256);
        let frame =
            |frame: u32| greys.iter().map(move |grey| (u32::from(*grey) * frame / frames) as u8);
        let expected: Vec<u8> = (1..=frames).flat_map(frame).collect();
        let picture = stream.clone_htod(&greys)?;
        let technique = |seen: &Seen| {
            let [(_, config)] = seen.launches()[..] else { bail!("there should be one launch") };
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
            at_most(seen, &BYTES_COPIED, 0)
        };
        trial.case(
            &format!("a picture {width} wide and {height} high"),
            || answer(stream, &picture, (height, width), frames),
            |film, _| expect_values(&expected, &stream.clone_dtoh(&film)?, 0.0),
            technique,
        )?;
    }
    Ok(())
}
