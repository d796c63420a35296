//! The tuned convolutional layer: chapter 7's tuned product, with another loader for B.

#[path = "convolution/ending.rs"]
mod ending;
#[path = "common/layer.rs"]
mod layer;
#[path = "matmul/mod.rs"]
mod matmul;
#[path = "convolution/patches.rs"]
mod patches;

use cuda_std::{kernel, thread};
use ending::Ending;
use kernel_support::{for_types, launch_bounds};
use layer::Layer;
use matmul::loader::Loader;
use matmul::tiling::{Large, Small, Tiling};
use patches::{FILLER, Patches, column_bit, row_bit};

// ANCHOR: make_table
/// For each depth of the product, writes how far it is from a patch's corner, and its tap's bits.
///
/// # Safety
/// Launch a thread for each depth, along x, with k rounded up to whole tiles. `table` must have room
/// for two numbers for each. If the layer is padded, its two sides may have 31 taps between them.
#[kernel]
pub unsafe fn make_table(table: *mut u32, layer: Layer) {
    let i = thread::index_1d();
    let padded_len = layer.patch_len().next_multiple_of(Large::DEPTH as u32);
    if i >= padded_len {
        return;
    }
    // As with the weights, the first tile starts early, so that no later one is cut short.
    let early = padded_len - layer.patch_len();
    let mut offset = 0;
    let mut bits = FILLER;
    if i >= early {
        let (input, down, across) = layer.tap_at(i - early);
        let rows_down = input * layer.down.input + down * layer.down.dilation;
        offset = rows_down * layer.across.input + across * layer.across.dilation;
        bits = row_bit(&layer, down) | column_bit(&layer, across);
    }
    unsafe { *table.add(2 * i as usize) = offset };
    unsafe { *table.add(2 * i as usize + 1) = bits };
}
// ANCHOR_END: make_table

// ANCHOR: product
/// Works out one tile of the output, over one part of k, and stores it.
///
/// # Safety
/// As for `narrow`, or if `WIDTH` is 4, as for `wide`.
#[inline(always)]
unsafe fn product<T: Tiling, const WIDTH: usize>(
    (x, weights, table): (*const f32, *const f32, *const u32),
    y: *mut f32,
    layer: &Layer,
    ending: &Ending,
    steps_in_a_part: u32,
) {
    // ANCHOR: loaders
    // A row for each output channel, and a column for each pixel of every image.
    let m = layer.outputs as usize;
    let k = layer.patch_len() as usize;
    let n = (layer.batch * layer.output_pixels()) as usize;
    let (top, left) = matmul::corner::<T>(m, n);
    let part = thread::block_idx_y();
    let group = thread::block_idx_z();
    let first_step = (part * steps_in_a_part) as usize;
    let steps = steps_in_a_part.min((k.div_ceil(T::DEPTH) - first_step) as u32);

    let own_weights = unsafe { weights.add(group as usize * m * k) };
    let mut a_loader = Loader::<T, true, WIDTH>::new(own_weights, top, T::ROWS, m, k);
    a_loader.skip(first_step);
    let b_loader = Patches::<T>::new(x, table, layer, group, left, first_step);
    let accumulators = unsafe { matmul::walk(a_loader, b_loader, steps) };
    // ANCHOR_END: loaders

    let own_output = unsafe { y.add(part as usize * layer.output_len() as usize) };
    let corner = (group, top, left);
    if layer.output_pixels().is_multiple_of(4) {
        unsafe { ending::store::<T, 4>(&accumulators, own_output, layer, ending, corner) };
    } else {
        unsafe { ending::store::<T, 1>(&accumulators, own_output, layer, ending, corner) };
    }
}
// ANCHOR_END: product

/// For patches of any length.
///
/// # Safety
/// Launch a block of `T::THREADS` threads for each tile along x, each part of k along y, and each group
/// along z. The parts must cover k, and none may start past its end. `table` must be from `make_table`,
/// and `layer` must describe the buffers, with a whole output in `y` for each part. `y`, `table` and
/// `residual` must start at multiples of 16 bytes.
#[for_types(Small, Large)]
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn narrow<T: Tiling>(
    x: *const f32,
    weights: *const f32,
    table: *const u32,
    bias: &[f32],
    residual: &[f32],
    y: *mut f32,
    layer: Layer,
    rectifies: u32,
    steps_in_a_part: u32,
) {
    let ending = Ending { bias, residual, rectifies: rectifies != 0 };
    unsafe { product::<T, 1>((x, weights, table), y, &layer, &ending, steps_in_a_part) }
}

/// For patches that are whole quads, so that the weights can be loaded four at a time.
///
/// # Safety
/// As for `narrow`. A patch's length must be a multiple of 4, and `weights` start at one of 16 bytes.
#[for_types(Small, Large)]
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn wide<T: Tiling>(
    x: *const f32,
    weights: *const f32,
    table: *const u32,
    bias: &[f32],
    residual: &[f32],
    y: *mut f32,
    layer: Layer,
    rectifies: u32,
    steps_in_a_part: u32,
) {
    let ending = Ending { bias, residual, rectifies: rectifies != 0 };
    unsafe { product::<T, 4>((x, weights, table), y, &layer, &ending, steps_in_a_part) }
}

/// Adds up the parts' sums for each output, and gives that its ending.
///
/// # Safety
/// Launch a thread for each output, along x. `y` must have room for them, and `sums` must hold a whole
/// output for each of the `parts`.
#[kernel]
pub unsafe fn finish(
    sums: *const f32,
    bias: &[f32],
    residual: &[f32],
    y: *mut f32,
    layer: Layer,
    rectifies: u32,
    parts: u32,
) {
    let i = thread::index_1d();
    let len = layer.output_len();
    if i >= len {
        return;
    }
    let mut sum = 0.0;
    for part in 0..parts as usize {
        sum += unsafe { *sums.add(part * len as usize + i as usize) };
    }
    let channel = i / layer.output_pixels() % (layer.groups * layer.outputs);
    let own_residual = residual.get(i as usize).copied().unwrap_or(0.0);
    let ending = Ending { bias, residual, rectifies: rectifies != 0 };
    unsafe { *y.add(i as usize) = ending.apply(sum, channel as usize, own_residual) };
}
