//! Make a grey picture half as wide and half as high, rounding up. To keep every other pixel would
//! turn fine stripes into false patterns, so blur as you go. The output in row `r` and column `c`
//! is a weighted mean, rounded down, of the 5×5 pixels round row `2 * r` and column `2 * c`. Beyond
//! an edge, the nearest pixel of the picture stands in. Blocks are 16×16, with a thread for each
//! output.
//!
//! As given, the kernel reads 25 pixels from global memory for each output. Have each block read
//! the pixels that it needs once, into a tile in shared memory. The windows are two apart, so the
//! tile is more than the block's square and a halo.
//!
//! The picture of one row, `[0, 0, 16, 0, 32]`, becomes `[1, 8, 23]`.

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
const SPAN: usize = 1; // TODO: work it out.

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

    // TODO: fill the tile, wait for the block, and take each window from the tile.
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
            let pixel = bordered(row * STRIDE + down, column * STRIDE + across);
            sum += WEIGHTS[down] * WEIGHTS[across] * pixel;
        }
    }
    let i = row * output_width + column;
    unsafe { *output.add(i) = sum / TOTAL_WEIGHT };
}
