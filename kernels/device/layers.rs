//! A convolutional layer, three ways: directly, by way of im2col, and as an implicit product.

#[path = "matmul/edges.rs"]
#[allow(dead_code)]
mod edges;
#[path = "common/layer.rs"]
mod layer;

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};
use edges::or_zero;
use layer::Layer;

// ANCHOR: direct
/// Each thread makes one output, from a window on each of its group's input channels.
///
/// # Safety
/// Launch a thread for each output, along x. `layer` must describe all three buffers.
#[kernel]
pub unsafe fn direct(x: *const f32, weights: *const f32, y: *mut f32, layer: Layer) {
    let i = thread::index_1d();
    if i >= layer.output_len() {
        return;
    }
    // ANCHOR: direct_place
    // Which output this is. A plane is one channel of one image.
    let (row, column) = layer.place_of(i % layer.output_pixels());
    let plane = i / layer.output_pixels();
    let channel = plane % (layer.groups * layer.outputs);
    let first_input_plane = plane / layer.outputs * layer.inputs;
    // ANCHOR_END: direct_place

    // ANCHOR: direct_sum
    let mut sum = 0.0;
    // This channel's weights lie together, in the order of these loops.
    let mut weight_index = channel * layer.patch_len();
    for input in 0..layer.inputs {
        let plane_start = (first_input_plane + input) * layer.input_pixels();
        for down in 0..layer.down.taps {
            for across in 0..layer.across.taps {
                let pixel =
                    unsafe { tap_or_zero(x, plane_start, &layer, (row, column), (down, across)) };
                let weight = unsafe { *weights.add(weight_index as usize) };
                sum = GpuFloat::mul_add(weight, pixel, sum);
                weight_index += 1;
            }
        }
    }
    unsafe { *y.add(i as usize) = sum };
    // ANCHOR_END: direct_sum
}
// ANCHOR_END: direct

// ANCHOR: tap_or_zero
/// The input under one tap of the window for the output at `(row, column)`, or zero in the padding.
///
/// # Safety
/// One of the planes of `x` must start at `plane_start`.
#[inline(always)]
unsafe fn tap_or_zero(
    x: *const f32,
    plane_start: u32,
    layer: &Layer,
    (row, column): (u32, u32),
    (down, across): (u32, u32),
) -> f32 {
    let Some(in_row) = layer.down.source(row, down) else { return 0.0 };
    let Some(in_column) = layer.across.source(column, across) else { return 0.0 };
    let index = plane_start + in_row * layer.across.input + in_column;
    unsafe { *x.add(index as usize) }
}
// ANCHOR_END: tap_or_zero

// ANCHOR: from_patches
/// One element of an image's matrix of patches, which has a column for each output pixel.
///
/// # Safety
/// `layer` must describe `x`, and have one group. The image, depth and pixel must exist.
#[inline(always)]
unsafe fn from_patches(x: *const f32, layer: &Layer, image: u32, depth: u32, pixel: u32) -> f32 {
    let (input, down, across) = layer.tap_at(depth);
    let plane_start = (image * layer.inputs + input) * layer.input_pixels();
    unsafe { tap_or_zero(x, plane_start, layer, layer.place_of(pixel), (down, across)) }
}
// ANCHOR_END: from_patches

// ANCHOR: im2col
/// Writes out each image's matrix of patches.
///
/// # Safety
/// Launch a thread for each element of one matrix along x, and a row of blocks for each image along
/// y. `layer` must describe `x`, and have one group. `patches` must have room for every matrix.
#[kernel]
pub unsafe fn im2col(x: *const f32, patches: *mut f32, layer: Layer) {
    let i = thread::index_2d().x;
    let image = thread::block_idx_y();
    let matrix_len = layer.patch_len() * layer.output_pixels();
    if i < matrix_len {
        let depth = i / layer.output_pixels();
        let pixel = i % layer.output_pixels();
        let place = image as usize * matrix_len as usize + i as usize;
        unsafe { *patches.add(place) = from_patches(x, &layer, image, depth, pixel) };
    }
}
// ANCHOR_END: im2col

// ANCHOR: implicit
/// Chapter 7's tiled product, of the weights and a matrix of patches that is never written out.
///
/// # Safety
/// Launch a block of 16×16 threads for each 16 pixels along x, each 16 output channels along y, and
/// each image along z. `layer` must describe all three buffers, and have one group.
#[kernel]
pub unsafe fn implicit(x: *const f32, weights: *const f32, y: *mut f32, layer: Layer) {
    const SIDE: usize = 16;
    type Tile = [[f32; SIDE]; SIDE];

    #[address_space(shared)]
    static mut WEIGHT_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut PATCH_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    let weight_tile = (&raw mut WEIGHT_TILE).cast::<Tile>();
    let patch_tile = (&raw mut PATCH_TILE).cast::<Tile>();

    // ANCHOR: implicit_places
    // The product is m×k times k×n. This thread's element is a channel's row and a pixel's column.
    let m = layer.outputs as usize;
    let k = layer.patch_len() as usize;
    let n = layer.output_pixels() as usize;
    let pixel = thread::index_3d().x as usize;
    let channel = thread::index_3d().y as usize;
    let image = thread::block_idx_z();
    let tile_column = thread::thread_idx_x() as usize;
    let tile_row = thread::thread_idx_y() as usize;
    // ANCHOR_END: implicit_places

    // ANCHOR: implicit_loop
    let mut accumulator = 0.0;
    for start in (0..k).step_by(SIDE) {
        let weight = unsafe { or_zero(weights, channel, start + tile_column, m, k) };
        // Here is the one change: B's element is looked up in the image.
        let depth = start + tile_row;
        let mut from_image = 0.0;
        if depth < k && pixel < n {
            from_image = unsafe { from_patches(x, &layer, image, depth as u32, pixel as u32) };
        }
        unsafe { (*weight_tile)[tile_row][tile_column] = weight };
        unsafe { (*patch_tile)[tile_row][tile_column] = from_image };
        thread::sync_threads(); // both tiles are full

        for step in 0..SIDE {
            let from_weights = unsafe { (*weight_tile)[tile_row][step] };
            let from_patch = unsafe { (*patch_tile)[step][tile_column] };
            accumulator = GpuFloat::mul_add(from_weights, from_patch, accumulator);
        }
        thread::sync_threads(); // everyone has finished with them
    }
    // ANCHOR_END: implicit_loop

    if channel < m && pixel < n {
        let plane = image as usize * m + channel;
        unsafe { *y.add(plane * n + pixel) = accumulator };
    }
}
// ANCHOR_END: implicit
