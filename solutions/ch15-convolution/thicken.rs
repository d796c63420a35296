//! The largest in a square is the largest of its rows' largest. Nine windows, one above another,
//! have a run of nine pixels in common, so the first pass finds the largest in each such run once.
//! The second pass goes down nine of those results.
//!
//! The first pass must cover the halo's rows too, since the second reads them. It need not cover
//! the halo's columns. That makes 24 rows for 16 rows of threads, so on average a thread reads 13.5
//! slots in the first pass and 9 in the second: 22.5 in place of 81.
//!
//! The results go in a second tile. In the first they would overwrite pixels that a neighbour has
//! yet to read.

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
    /// The largest of the `WINDOW` pixels that start at the same slot of `TILE` and run rightwards.
    #[address_space(shared)]
    static mut RUNS: [[MaybeUninit<u32>; COLUMNS]; TILE_ROWS] =
        [[MaybeUninit::uninit(); COLUMNS]; TILE_ROWS];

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

    // The first pass goes along every row of the tile.
    for tile_row in (y..TILE_ROWS).step_by(ROWS) {
        let mut largest = 0;
        for across in 0..WINDOW {
            let pixel = unsafe { TILE[tile_row][x + across].assume_init() };
            largest = largest.max(pixel);
        }
        unsafe { RUNS[tile_row][x] = MaybeUninit::new(largest) };
    }
    thread::sync_threads(); // every run is known

    let row = top + y;
    let column = left + x;
    if row >= height || column >= width {
        return;
    }

    // The second goes down the first's results.
    let mut largest = 0;
    for down in 0..WINDOW {
        let run = unsafe { RUNS[y + down][x].assume_init() };
        largest = largest.max(run);
    }
    unsafe { *output.add(row * width + column) = largest };
}
