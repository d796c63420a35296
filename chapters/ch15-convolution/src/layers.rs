//! Layers of many channels, and pools.

use crate::{images, print_rows};
use anyhow::{Result, ensure};
use convolution::{Ending, Pool, Shape, Slide, convolve_into, on_cpu, pool_into};
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{check_against_cpu, host_vec, section};
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::layers;

// ANCHOR: by_patches
/// Writes out each image's matrix of patches, and multiplies the weights by each.
fn by_patches(
    stream: &Stream,
    shape: &Shape,
    (x, weights): (&Buffer<f32>, &Buffer<f32>),
    patches: &mut Buffer<f32>,
    y: &mut Buffer<f32>,
) -> Result<()> {
    let layer = shape.layer();
    let m = layer.outputs as usize;
    let k = layer.patch_len() as usize;
    let n = layer.output_pixels() as usize;
    let batch = layer.batch as usize;
    let config = LaunchConfig::new(((k * n).div_ceil(256) as u32, layer.batch), 256);
    // SAFETY: there is a thread for each element of each matrix, and the callers make room for them.
    unsafe { layers::im2col(stream, config, x, patches, layer)? };
    // One matrix of weights meets a stack of `batch` matrices.
    let product = ops::Shape::new(m, k, n);
    Ok(ops::matmul_stack_into(stream, (weights, [1, 1]), (&*patches, [1, batch]), y, product)?)
}
// ANCHOR_END: by_patches

/// A layer that is small enough to follow by eye.
pub fn patches(stream: &Stream) -> Result<()> {
    section("Patches");
    let x = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0];
    let weights = [1.0, 1.0, 1.0, 1.0, 10.0, 0.0, 0.0, -1.0];
    // ANCHOR: shape
    let shape = Shape::convolution([1, 1, 3, 3], [2, 1, 2, 2], 1, [Slide::new(1, 0); 2])?;
    // ANCHOR_END: shape
    let mut patches = stream.alloc(16)?;
    let mut y = stream.alloc(8)?;
    let inputs = (&stream.clone_htod(&x)?, &stream.clone_htod(&weights)?);
    by_patches(stream, &shape, inputs, &mut patches, &mut y)?;
    let found = stream.clone_dtoh(&y)?;
    print_rows("a 3×3 image of one channel", &x, 3);
    print_rows("two 2×2 filters, a row each", &weights, 4);
    print_rows("the four patches, a column each", &stream.clone_dtoh(&patches)?, 4);
    print_rows("the filters times the patches, which is a row for each output channel", &found, 4);
    check_against_cpu(&on_cpu::convolve(&shape, &x, &weights), &found)
}

/// Both pools, on one small picture.
pub fn pooling(stream: &Stream) -> Result<()> {
    section("Pooling");
    let x = [1, 3, 0, 0, 5, 3, 0, 8, 2, 2, 7, 1, 2, 2, 3, 1].map(|number: u8| f32::from(number));
    print_rows("a 4×4 image", &x, 4);
    for (pool, title) in
        [(Pool::Max, "the greatest of each 2×2"), (Pool::Average, "the mean of each")]
    {
        // ANCHOR: pool
        let shape = Shape::pool([1, 1, 4, 4], [2, 2], [Slide::new(2, 0); 2], false)?;
        let mut y = stream.alloc(4)?;
        pool_into(stream, pool, &shape, &stream.clone_htod(&x)?, &mut y)?;
        // ANCHOR_END: pool
        let found = stream.clone_dtoh(&y)?;
        print_rows(title, &found, 2);
        ensure!(found == on_cpu::pool(pool, &shape, &x), "the device does not agree with the CPU");
    }
    println!("ok: both match the CPU's");
    Ok(())
}

/// The largest side of an image. A larger size makes more of them.
const SIDE: usize = 28;

/// Its size is the pixels in the batch.
pub const LAYER: Experiment = Experiment {
    name: "layer",
    sizes: (16 * 16, 64 * SIDE * SIDE),
    bytes: |pixels| 4 * 11 * 128 * pixels + (1 << 20),
    columns: &[columns::GLOBAL, columns::INTENSITY, columns::INSTRUCTIONS],
    run: layer,
};

fn layer(trial: &mut Trial, pixels: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let channels = if trial.is_timed() { 128 } else { 32 };
    let side = pixels.isqrt().min(SIDE);
    let batch = pixels / (side * side);
    trial.describe(format!(
        "3×3 filters from {channels} channels to {channels}, on {}",
        images(batch, side)
    ));
    let shape = Shape::convolution(
        [batch, channels, side, side],
        [channels, channels, 3, 3],
        1,
        [Slide::new(1, 1); 2],
    )?;
    let layer = shape.layer();
    // Small whole numbers add up exactly, in any order.
    let numbers = |seed, sides: [usize; 4]| {
        host_vec(sides.iter().product(), |i| (9.0 * ops::uniform(seed, i as u64)).floor() - 4.0)
    };
    let host_x = numbers(1, shape.input())?;
    let host_weights = numbers(2, shape.weights())?;
    let x = stream.clone_htod(&host_x)?;
    let weights = stream.clone_htod(&host_weights)?;
    let len = layer.output_len() as usize;

    // A large layer is checked at about 10,000 places. An odd step comes to every row and column.
    let check = |y: &mut Buffer<f32>| {
        let found = stream.clone_dtoh(y)?;
        for i in (0..len).step_by((len / 10_000) | 1) {
            let expected = on_cpu::convolve_at(&shape, &host_x, &host_weights, i);
            ensure!(found[i] == expected, "output {i} should be {expected}, but is {}", found[i]);
        }
        Ok(())
    };
    let mut enter = |name, run: &mut dyn FnMut(&mut Buffer<f32>) -> Result<()>| {
        trial.contender(
            (name, Work::Flops(shape.flops())),
            &mut stream.alloc_zeros(len)?,
            run,
            check,
        )
    };

    enter("direct", &mut |y| {
        // ANCHOR: direct
        // SAFETY: there is a thread for each output.
        Ok(unsafe { layers::direct(stream, ops::each(len), &x, &weights, y, layer) }?)
        // ANCHOR_END: direct
    })?;
    let mut patches = stream.alloc(9 * x.len())?;
    enter("im2col", &mut |y| by_patches(stream, &shape, (&x, &weights), &mut patches, y))?;
    enter("implicit", &mut |y| {
        // ANCHOR: implicit
        let grid = (layer.output_pixels().div_ceil(16), layer.outputs.div_ceil(16), layer.batch);
        let config = LaunchConfig::new(grid, (16, 16));
        // SAFETY: there is a block for each tile of each image's output.
        Ok(unsafe { layers::implicit(stream, config, &x, &weights, y, layer) }?)
        // ANCHOR_END: implicit
    })?;
    enter("tuned", &mut |y| convolve_into(stream, &shape, (&x, &weights), y, Ending::default()))
}
