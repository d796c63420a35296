//! A tile with a halo, and im2col, small enough to trace by hand. Two of the kernels are wrong on purpose.

#[path = "matmul/edges.rs"]
#[allow(dead_code)]
mod edges;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use edges::or_zero;

/// The window reaches this many pixels each way from its middle.
const RADIUS: usize = 1;
/// The window's side.
const SIDE: usize = 2 * RADIUS + 1;
/// The side of a block.
const BLOCK_SIDE: usize = 4;
/// The tile has the block's own pixels, and a halo of `RADIUS` more on every side.
const TILE_SIDE: usize = BLOCK_SIDE + 2 * RADIUS;
/// The threads in a block.
const THREADS: usize = BLOCK_SIDE * BLOCK_SIDE;
/// The cells in its tile.
const CELLS: usize = TILE_SIDE * TILE_SIDE;

/// Each output is the sum of the 3×3 pixels around it, which a block loads once, into a tile.
///
/// # Safety
/// Launch a block of 4×4 threads for each 4×4 pixels, with x across and y down. Both buffers must hold
/// `height * width` numbers.
#[kernel]
pub unsafe fn tiled(image: *const f32, output: *mut f32, height: usize, width: usize) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<[f32; CELLS]> = MaybeUninit::uninit();
    let tile = (&raw mut TILE).cast::<f32>();

    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let left = thread::block_idx_x() as usize * BLOCK_SIDE;
    let top = thread::block_idx_y() as usize * BLOCK_SIDE;

    // Load: the threads take the cells in turn.
    for turn in 0..CELLS.div_ceil(THREADS) {
        let cell = turn * THREADS + y * BLOCK_SIDE + x;
        if cell < CELLS {
            let cell_row = (top + cell / TILE_SIDE).wrapping_sub(RADIUS);
            let cell_column = (left + cell % TILE_SIDE).wrapping_sub(RADIUS);
            unsafe { *tile.add(cell) = or_zero(image, cell_row, cell_column, height, width) };
        }
    }
    thread::sync_threads();

    // Filter: the window's corner is at row y and column x of the tile.
    let mut sum = 0.0;
    for down in 0..SIDE {
        for across in 0..SIDE {
            sum += unsafe { *tile.add((y + down) * TILE_SIDE + x + across) };
        }
    }
    if top + y < height && left + x < width {
        unsafe { *output.add((top + y) * width + left + x) = sum };
    }
}

/// As `tiled`, but wrong: each thread loads only its own pixel.
///
/// # Safety
/// As for `tiled`. Even so, it reads cells that nobody has written.
#[kernel]
pub unsafe fn no_halo(image: *const f32, output: *mut f32, height: usize, width: usize) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<[f32; CELLS]> = MaybeUninit::uninit();
    let tile = (&raw mut TILE).cast::<f32>();

    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let left = thread::block_idx_x() as usize * BLOCK_SIDE;
    let top = thread::block_idx_y() as usize * BLOCK_SIDE;

    // Load: one cell for each thread.
    let cell = (y + RADIUS) * TILE_SIDE + x + RADIUS;
    unsafe { *tile.add(cell) = or_zero(image, top + y, left + x, height, width) };
    thread::sync_threads();

    let mut sum = 0.0;
    for down in 0..SIDE {
        for across in 0..SIDE {
            sum += unsafe { *tile.add((y + down) * TILE_SIDE + x + across) };
        }
    }
    if top + y < height && left + x < width {
        unsafe { *output.add((top + y) * width + left + x) = sum };
    }
}

/// As `tiled`, but wrong: a thread with no pixel leaves at once.
///
/// # Safety
/// As for `tiled`, and both sides must be multiples of 4.
#[kernel]
pub unsafe fn guard_first(image: *const f32, output: *mut f32, height: usize, width: usize) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<[f32; CELLS]> = MaybeUninit::uninit();
    let tile = (&raw mut TILE).cast::<f32>();

    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let left = thread::block_idx_x() as usize * BLOCK_SIDE;
    let top = thread::block_idx_y() as usize * BLOCK_SIDE;
    if top + y >= height || left + x >= width {
        return;
    }

    for turn in 0..CELLS.div_ceil(THREADS) {
        let cell = turn * THREADS + y * BLOCK_SIDE + x;
        if cell < CELLS {
            let cell_row = (top + cell / TILE_SIDE).wrapping_sub(RADIUS);
            let cell_column = (left + cell % TILE_SIDE).wrapping_sub(RADIUS);
            unsafe { *tile.add(cell) = or_zero(image, cell_row, cell_column, height, width) };
        }
    }
    thread::sync_threads();

    let mut sum = 0.0;
    for down in 0..SIDE {
        for across in 0..SIDE {
            sum += unsafe { *tile.add((y + down) * TILE_SIDE + x + across) };
        }
    }
    unsafe { *output.add((top + y) * width + left + x) = sum };
}

/// Writes out the matrix of patches for a 2×2 window, on a square image of one channel with no padding.
///
/// # Safety
/// Launch a thread for each element of the matrix, along x. `x` must be a square whose side is one more
/// than `output_side`, and `patches` must have 4 rows of `output_side * output_side` numbers.
#[kernel]
pub unsafe fn im2col(x: *const f32, patches: *mut f32, output_side: usize) {
    /// The window's side.
    const TAPS: usize = 2;
    let input_side = output_side + TAPS - 1;
    let pixels = output_side * output_side;
    let i = thread::index_1d() as usize;
    if i < TAPS * TAPS * pixels {
        // The matrix's row says which tap, and its column says which window.
        let depth = i / pixels;
        let pixel = i % pixels;
        let (down, across) = (depth / TAPS, depth % TAPS);
        let (row, column) = (pixel / output_side, pixel % output_side);
        let number = unsafe { *x.add((row + down) * input_side + column + across) };
        unsafe { *patches.add(i) = number };
    }
}
