//! Filters in one and two dimensions, a step at a time. Past an edge, the input counts as zero.

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};

// ANCHOR: line
/// Each output is a weighted sum of the inputs around it. There must be an odd number of weights.
///
/// # Safety
/// Launch a thread for each input, along x. `output` must be as long as `input`.
#[kernel]
pub unsafe fn line(input: &[f32], weights: &[f32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i >= input.len() {
        return;
    }
    let radius = weights.len() / 2;
    let mut sum = 0.0;
    for tap in 0..weights.len() {
        // A place before the start wraps round to a huge number, so one test does for both ends.
        let source = (i + tap).wrapping_sub(radius);
        if source < input.len() {
            sum += weights[tap] * input[source];
        }
    }
    unsafe { *output.add(i) = sum };
}
// ANCHOR_END: line

// ANCHOR: or_zero
/// The window reaches this many pixels each way from its middle.
const RADIUS: u32 = 2;
/// The window's side.
const SIDE: usize = 2 * RADIUS as usize + 1;

/// The row or column at which the window around `middle` has that `tap`. Before 0, it wraps round.
#[inline(always)]
fn source(middle: u32, tap: usize) -> u32 {
    (middle + tap as u32).wrapping_sub(RADIUS)
}

/// A pixel, or zero past an edge.
///
/// # Safety
/// `image` must hold `height * width` numbers.
#[inline(always)]
unsafe fn or_zero(image: *const f32, row: u32, column: u32, height: u32, width: u32) -> f32 {
    if row < height && column < width {
        unsafe { *image.add(row as usize * width as usize + column as usize) }
    } else {
        0.0
    }
}
// ANCHOR_END: or_zero

// ANCHOR: naive
/// A 5×5 filter. Each thread loads its 25 pixels and the 25 weights from global memory.
///
/// # Safety
/// Launch a thread for each pixel, with x across and y down. `image` and `output` must hold
/// `height * width` numbers, and `weights` 25.
#[kernel]
pub unsafe fn naive(
    image: *const f32,
    weights: *const f32,
    output: *mut f32,
    height: u32,
    width: u32,
) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if row >= height || column >= width {
        return;
    }
    let mut sum = 0.0;
    for down in 0..SIDE {
        for across in 0..SIDE {
            let near_row = source(row, down);
            let near_column = source(column, across);
            let pixel = unsafe { or_zero(image, near_row, near_column, height, width) };
            let weight = unsafe { *weights.add(down * SIDE + across) };
            sum = GpuFloat::mul_add(weight, pixel, sum);
        }
    }
    unsafe { *output.add(row as usize * width as usize + column as usize) = sum };
}
// ANCHOR_END: naive

// ANCHOR: weights
/// The filter, row after row. The host fills it with `set_weights`.
#[address_space(constant)]
pub static mut WEIGHTS: [f32; 25] = [0.0; 25];
// ANCHOR_END: weights

// ANCHOR: constant
/// As `naive`, with the weights in constant memory.
///
/// # Safety
/// Launch a thread for each pixel, with x across and y down. Both buffers must hold `height * width`
/// numbers.
#[kernel]
pub unsafe fn constant(image: *const f32, output: *mut f32, height: u32, width: u32) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if row >= height || column >= width {
        return;
    }
    // ANCHOR: constant_loop
    let mut sum = 0.0;
    for down in 0..SIDE {
        for across in 0..SIDE {
            let near_row = source(row, down);
            let near_column = source(column, across);
            let pixel = unsafe { or_zero(image, near_row, near_column, height, width) };
            // Every lane wants the same weight at the same moment.
            let weight = unsafe { WEIGHTS[down * SIDE + across] };
            sum = GpuFloat::mul_add(weight, pixel, sum);
        }
    }
    // ANCHOR_END: constant_loop
    unsafe { *output.add(row as usize * width as usize + column as usize) = sum };
}
// ANCHOR_END: constant

// ANCHOR: tiled
/// As `constant`, but a block loads each of its pixels once, into a shared tile with a halo.
///
/// # Safety
/// Launch a block of 32×8 threads for each 32×8 pixels, with x across and y down. Both buffers must
/// hold `height * width` numbers.
#[kernel]
pub unsafe fn tiled(image: *const f32, output: *mut f32, height: u32, width: u32) {
    // ANCHOR: tiled_setup
    const BLOCK_ROWS: usize = 8;
    const BLOCK_COLUMNS: usize = 32;
    /// The tile has the block's own pixels, and a halo of `RADIUS` more on every side.
    const TILE_ROWS: usize = BLOCK_ROWS + 2 * RADIUS as usize;
    const TILE_COLUMNS: usize = BLOCK_COLUMNS + 2 * RADIUS as usize;

    #[address_space(shared)]
    static mut TILE: MaybeUninit<[f32; TILE_ROWS * TILE_COLUMNS]> = MaybeUninit::uninit();
    let tile = (&raw mut TILE).cast::<f32>();

    // This thread's place in its block, and where the block's own pixels start.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let left = thread::block_idx_x() * BLOCK_COLUMNS as u32;
    let top = thread::block_idx_y() * BLOCK_ROWS as u32;
    // ANCHOR_END: tiled_setup

    // ANCHOR: tiled_load
    // 1. Load. There are 432 cells for 256 threads, so they take the cells in turn.
    const THREADS: usize = BLOCK_ROWS * BLOCK_COLUMNS;
    const CELLS: usize = TILE_ROWS * TILE_COLUMNS;
    for turn in 0..CELLS.div_ceil(THREADS) {
        let cell = turn * THREADS + y * BLOCK_COLUMNS + x;
        if cell < CELLS {
            let cell_row = source(top, cell / TILE_COLUMNS);
            let cell_column = source(left, cell % TILE_COLUMNS);
            unsafe { *tile.add(cell) = or_zero(image, cell_row, cell_column, height, width) };
        }
    }
    thread::sync_threads();
    // ANCHOR_END: tiled_load

    // ANCHOR: tiled_sum
    // 2. Filter. The zeros are in the tile, so this loop tests for no edge.
    let mut sum = 0.0;
    for down in 0..SIDE {
        for across in 0..SIDE {
            let pixel = unsafe { *tile.add((y + down) * TILE_COLUMNS + x + across) };
            let weight = unsafe { WEIGHTS[down * SIDE + across] };
            sum = GpuFloat::mul_add(weight, pixel, sum);
        }
    }
    // The guard comes last, since a thread past the edge still had cells to load.
    let row = top as usize + y;
    let column = left as usize + x;
    if row < height as usize && column < width as usize {
        unsafe { *output.add(row * width as usize + column) = sum };
    }
    // ANCHOR_END: tiled_sum
}
// ANCHOR_END: tiled

// ANCHOR: one_way
/// One pass of a separable filter: 5 taps along a row, or with `IS_DOWN`, along a column.
///
/// # Safety
/// Launch a thread for each pixel, with x across and y down. `image` and `output` must hold
/// `height * width` numbers, and `weights` 5.
#[inline(always)]
unsafe fn one_way<const IS_DOWN: bool>(
    image: *const f32,
    weights: *const f32,
    output: *mut f32,
    (height, width): (u32, u32),
) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if row < height && column < width {
        let mut sum = 0.0;
        for tap in 0..SIDE {
            let near_row = if IS_DOWN { source(row, tap) } else { row };
            let near_column = if IS_DOWN { column } else { source(column, tap) };
            let pixel = unsafe { or_zero(image, near_row, near_column, height, width) };
            sum = GpuFloat::mul_add(unsafe { *weights.add(tap) }, pixel, sum);
        }
        unsafe { *output.add(row as usize * width as usize + column as usize) = sum };
    }
}
// ANCHOR_END: one_way

// ANCHOR: passes
/// The first pass of a separable filter.
///
/// # Safety
/// As for `one_way`.
#[kernel]
pub unsafe fn across(
    image: *const f32,
    weights: *const f32,
    output: *mut f32,
    height: u32,
    width: u32,
) {
    unsafe { one_way::<false>(image, weights, output, (height, width)) }
}

/// The second pass.
///
/// # Safety
/// As for `one_way`.
#[kernel]
pub unsafe fn down(
    image: *const f32,
    weights: *const f32,
    output: *mut f32,
    height: u32,
    width: u32,
) {
    unsafe { one_way::<true>(image, weights, output, (height, width)) }
}
// ANCHOR_END: passes
