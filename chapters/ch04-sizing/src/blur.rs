//! Blurring a picture again and again.

use crate::grids::covering;
use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{check_against_cpu, grouped, host_vec, section};
use gpu::{Stream, format_bytes};
use pictures::Picture;
use std::path::Path;

pub use pictures::blur_on_cpu;

/// The blur, in blocks of five shapes.
pub const SHAPES: Experiment = Experiment {
    name: "shapes",
    sizes: (256 * 256, 4096 * 4096),
    bytes: |len| 8 * len,
    columns: &[columns::LOAD_SECTORS],
    run: shapes,
};

// ANCHOR: swap
/// Copies the picture in, blurs it `passes` times, and copies it out.
fn blur_on_device(stream: &Stream, picture: &Picture, passes: u32) -> Result<Vec<u32>> {
    let (width, height) = (picture.width, picture.height);
    let config = covering(width, height, (32, 8));
    let mut current = stream.clone_htod(&picture.pixels)?;
    let mut next = stream.alloc(picture.pixels.len())?;
    for _ in 0..passes {
        // SAFETY: they are different buffers, each the size of the picture.
        unsafe { kernels::images::blur(stream, config, &current, &mut next, width, height)? };
        std::mem::swap(&mut current, &mut next);
    }
    Ok(stream.clone_dtoh(&current)?)
}
// ANCHOR_END: swap

/// Blurs a picture so many times, checks it, and saves it.
pub fn a_photo(stream: &Stream, picture: &Picture, passes: u32, output: &Path) -> Result<()> {
    section("Blurring a photo");
    let config = covering(picture.width, picture.height, (32, 8));
    println!("{picture}, under a grid of {} blocks of {}", config.grid_dim, config.block_dim);
    if stream.device().is_simulator() && picture.pixels.len() * passes as usize > 10_000_000 {
        println!("This is slow on the simulator. A smaller picture or fewer --passes would help.");
    }
    let (pixels, log) = stream.device().logged(|| blur_on_device(stream, picture, passes));
    let blurred = Picture { pixels: pixels?, ..*picture };
    let [up, down] =
        [log.uploads(), log.downloads()].map(|all| format_bytes(all.iter().sum::<u64>()));
    println!(
        "copied {up} to the device, launched {} times, copied {down} back",
        log.launches().len()
    );

    let blur = |pixels: Vec<u32>, _| blur_on_cpu(&pixels, picture.width);
    check_against_cpu(&(0..passes).fold(picture.pixels.clone(), blur), &blurred.pixels)?;
    blurred.save(output)?;
    println!("saved as {}", output.display());
    Ok(())
}

fn shapes(trial: &mut Trial, size: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let side = size.isqrt().min(16_384) as u32;
    let pixels = host_vec((side * side) as usize, |i| (i as u32).wrapping_mul(0x9e37_79b9))?;
    let input = stream.clone_htod(&pixels)?;
    let mut output = stream.alloc(pixels.len())?;
    let expected = blur_on_cpu(&pixels, side);
    trial.describe(format!("a picture of {0}×{0} pixels", grouped(side.into())));
    for block in [(256, 1), (32, 8), (16, 16), (8, 32), (1, 256)] {
        let name = format!("{}×{}", block.0, block.1);
        let config = covering(side, side, block);
        // SAFETY: they are different buffers, each the size of the picture.
        trial.compare((&name, Work::Unstated), (&mut output, &expected), |output| unsafe {
            kernels::images::blur(stream, config, &input, output, side, side)
        })?;
    }
    Ok(())
}
