//! Thicken the bright parts of a grey picture: each output is the largest of the 9×9 pixels round
//! it. Beyond the edges the picture counts as 0. Blocks are 32×16, with a thread for each pixel.
//!
//! As given, the kernel is right, and already has a tile. But each thread reads 81 of its slots.
//! There are no weights here, and yet the filter is separable. Work it out in two passes within
//! this one kernel, so that on average a thread reads no more than 40 slots.
//!
//! The picture of one row, `[7, 0, 0, 0, 0, 0, 0, 3]`, becomes `[7, 7, 7, 7, 7, 3, 3, 3]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The threads along a row of a block.
const COLUMNS: usize = 32;
/// The rows of threads in a block.
const ROWS: usize = 16;
/// The side of a window.
const WINDOW: usize = 9;
/// How far a window reaches on each side of its middle.
const RADIUS: usize = WINDOW / 2;
/// The columns of the tile, with its halo.
const TILE_COLUMNS: usize = COLUMNS + 2 * RADIUS;
/// The rows of the tile, with its halo.
const TILE_ROWS: usize = ROWS + 2 * RADIUS;

/// Writes the largest pixel in the window round each.
///
/// # Safety
/// Blocks must be `COLUMNS` by `ROWS`. `output` must have room for `width * height` pixels.
#[kernel]
pub unsafe fn thicken(input: &[u32], output: *mut u32, width: usize, height: usize) {
    /// A thread's window starts at row `y` and column `x`.
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<u32>; TILE_COLUMNS]; TILE_ROWS] =
        [[MaybeUninit::uninit(); TILE_COLUMNS]; TILE_ROWS];

    // The thread's place in its block.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    // Where the block's piece starts in the picture.
    let left = thread::block_idx_x() as usize * COLUMNS;
    let top = thread::block_idx_y() as usize * ROWS;

    for tile_row in (y..TILE_ROWS).step_by(ROWS) {
        for tile_column in (x..TILE_COLUMNS).step_by(COLUMNS) {
            // Below 0 these wrap round to huge numbers, so one test deals with both sides.
            let row = (top + tile_row).wrapping_sub(RADIUS);
            let column = (left + tile_column).wrapping_sub(RADIUS);
            let is_inside = row < height && column < width;
            let pixel = if is_inside { input[row * width + column] } else { 0 };
            unsafe { TILE[tile_row][tile_column] = MaybeUninit::new(pixel) };
        }
    }
    thread::sync_threads(); // the tile is full

    // TODO: make a pass along the rows here, and turn the loops below into one down the columns.

    let row = top + y;
    let column = left + x;
    if row >= height || column >= width {
        return;
    }

    let mut largest = 0;
    for down in 0..WINDOW {
        for across in 0..WINDOW {
            let pixel = unsafe { TILE[y + down][x + across].assume_init() };
            largest = largest.max(pixel);
        }
    }
    unsafe { *output.add(row * width + column) = largest };
}
