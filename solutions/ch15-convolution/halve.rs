//! A block's first window starts at slot 0 of the tile, and each later one `STRIDE` slots further
//! on. The last of 16 starts at slot 30 and ends at slot 34, so the tile's side is 35. That makes
//! 1,225 reads for 256 outputs, which is under 5 each in place of 25.
//!
//! There are nearly five slots for each thread, so filling and filtering are shared out in
//! different ways. The rule for the edges is applied while filling, and the filter knows nothing of
//! it. Spare threads help to fill, and attend the barrier.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// A block makes a square of the output with this side.
const SIDE: usize = 16;
/// How far apart neighbouring windows are.
const STRIDE: usize = 2;
/// The side of a window.
const WINDOW: usize = 5;
/// How far a window reaches on each side of its middle.
const RADIUS: usize = WINDOW / 2;
/// The side of the tile: from the start of a block's first window to the end of its last.
const SPAN: usize = (SIDE - 1) * STRIDE + WINDOW;

/// A pixel's weight is the one for its row of the window, times the one for its column.
const WEIGHTS: [u32; WINDOW] = [1, 4, 6, 4, 1];
/// What the 25 weights add up to.
const TOTAL_WEIGHT: u32 = 256;

/// Writes the picture at half its size.
///
/// # Safety
/// Blocks must be `SIDE` by `SIDE`, with x along a row. `output` must have room for
/// `width.div_ceil(2) * height.div_ceil(2)` pixels.
#[kernel]
pub unsafe fn halve(input: &[u32], output: *mut u32, width: usize, height: usize) {
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<u32>; SPAN]; SPAN] = [[MaybeUninit::uninit(); SPAN]; SPAN];

    // Reads the picture as if it had a border `RADIUS` wide, so that no index is below zero.
    let bordered = |row: usize, column: usize| {
        let row = row.saturating_sub(RADIUS).min(height - 1);
        let column = column.saturating_sub(RADIUS).min(width - 1);
        input[row * width + column]
    };

    // The thread's place in its block.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    // Where the block's square starts in the output.
    let left = thread::block_idx_x() as usize * SIDE;
    let top = thread::block_idx_y() as usize * SIDE;

    // The block's threads move over the tile as a square, and fill the slots that they cover.
    for tile_row in (y..SPAN).step_by(SIDE) {
        for tile_column in (x..SPAN).step_by(SIDE) {
            let pixel = bordered(top * STRIDE + tile_row, left * STRIDE + tile_column);
            unsafe { TILE[tile_row][tile_column] = MaybeUninit::new(pixel) };
        }
    }
    thread::sync_threads(); // the tile is full

    let row = top + y;
    let column = left + x;
    let output_width = width.div_ceil(STRIDE);
    let output_height = height.div_ceil(STRIDE);
    if row >= output_height || column >= output_width {
        return;
    }

    let mut sum = 0;
    for down in 0..WINDOW {
        for across in 0..WINDOW {
            let tile_row = y * STRIDE + down;
            let tile_column = x * STRIDE + across;
            let pixel = unsafe { TILE[tile_row][tile_column].assume_init() };
            sum += WEIGHTS[down] * WEIGHTS[across] * pixel;
        }
    }
    let i = row * output_width + column;
    unsafe { *output.add(i) = sum / TOTAL_WEIGHT };
}
