//! Safe kernels whose threads work together: sums, shared tiles and atomics.
// The book shows findings in these kernels.

#![forbid(unsafe_code)]

// ANCHOR: imports
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{GpuFloat, kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::safe::{Bins, Block, Matrix, Tile, grid_stride};
use kernel_support::safe::{PerBlock, PerCell, PerRow, PerThread, PerTile};
// ANCHOR_END: imports

// ANCHOR: row_sums
/// Adds up each row, with a block for each.
#[kernel(requires(sums.len() == input.rows()))]
pub fn row_sums(input: Matrix<f32>, sums: PerBlock<f32>, block: Block<256>) {
    // All the threads of a spare block leave together, so none is missed at a barrier.
    let Some(row) = sums.index() else { return };

    // Alone: add up the columns that fall to this thread.
    let mut sum = 0.0;
    for column in block.stride(input.columns()) {
        sum += input[row][column];
    }

    // Together: every thread learns the total, and the one with the slot writes it.
    let total = block.sum(sum);
    if let Some(slot) = sums.slot() {
        slot.set(total);
    }
}
// ANCHOR_END: row_sums

// ANCHOR: above_least
/// Takes each row's smallest number away from all of that row.
#[kernel(requires(input.rows() == output.rows(), input.columns() == output.columns()))]
pub fn above_least(input: Matrix<f32>, output: PerRow<f32>, block: Block<64>) {
    let Some(row) = output.row() else { return };

    let mut least = f32::INFINITY;
    for column in block.stride(input.columns()) {
        least = least.min(input[row][column]);
    }
    let least = block.min(least);

    for slot in output.slots() {
        slot.set(input[row][slot.column()] - least);
    }
}
// ANCHOR_END: above_least

// ANCHOR: reverse
/// The threads in a block, and so the numbers in a run.
const RUN: usize = 64;

/// Reverses each run of 64 numbers. Past the input's end, a run holds zeros.
#[kernel]
pub fn reverse(input: &[u32], output: PerThread<u32>, block: Block<RUN>, tile: Tile<u32, 1, RUN>) {
    let first = thread::block_idx_x() as usize * RUN;
    let filled = block.fill(tile, |_, column| input.get(first + column).copied().unwrap_or(0));
    let ready = block.sync(filled);
    if let Some(slot) = output.slot() {
        let opposite = RUN - 1 - block.x();
        slot.set(ready[0][opposite]);
    }
}
// ANCHOR_END: reverse

// ANCHOR: transpose
/// The side of every square tile.
const SIDE: usize = 32;

/// Turns rows into columns, through a tile whose rows are padded so that a column is in 32 banks.
#[kernel(requires(input.rows() == output.columns(), input.columns() == output.rows()))]
pub fn transpose(
    input: Matrix<f32>,
    output: PerTile<f32, SIDE, SIDE>,
    block: Block<SIDE, 8>,
    tile: Tile<f32, SIDE, SIDE, { SIDE + 1 }>,
) {
    // This block's tile of the output. Its tile of the input is the mirror image.
    let (top, left) = output.corner();

    // Copy rows of the input to rows of the tile.
    let filled = block.fill(tile, |row, column| input.get(left + row, top + column).unwrap_or(0.0));
    let ready = block.sync(filled);

    // Copy columns of the tile to rows of the output.
    for (row, column, slot) in output.slots(&block) {
        slot.set(ready[column][row]);
    }
}
// ANCHOR_END: transpose

// ANCHOR: product
/// C = A·B. A block shares a tile of A and a tile of B at a time, and each thread makes one element.
#[kernel(requires(a.rows() == c.rows(), b.columns() == c.columns(), a.columns() == b.rows()))]
#[launch_bounds(1024, 2)]
pub fn product(
    a: Matrix<f32>,
    b: Matrix<f32>,
    c: PerCell<f32>,
    block: Block<SIDE, SIDE>,
    mut a_tile: Tile<f32, SIDE, SIDE>,
    mut b_tile: Tile<f32, SIDE, SIDE>,
) {
    // Where the block's tile of C starts.
    let top = thread::block_idx_y() as usize * SIDE;
    let left = thread::block_idx_x() as usize * SIDE;

    let mut accumulator = 0.0;
    for start in (0..a.columns()).step_by(SIDE) {
        // Load: each thread fills its own place in both tiles.
        let a_filled = block.fill(a_tile, |y, x| a.get(top + y, start + x).unwrap_or(0.0));
        let b_filled = block.fill(b_tile, |y, x| b.get(start + y, left + x).unwrap_or(0.0));
        let (a_ready, b_ready) = block.sync((a_filled, b_filled));

        // Multiply: row y of A's tile by column x of B's.
        for depth in 0..SIDE {
            let from_a = a_ready[block.y()][depth];
            let from_b = b_ready[depth][block.x()];
            accumulator = GpuFloat::mul_add(from_a, from_b, accumulator);
        }
        // Only this barrier gives the tiles back, for the next turn to fill.
        (a_tile, b_tile) = block.sync((a_ready, b_ready));
    }

    if let Some(slot) = c.slot() {
        slot.set(accumulator);
    }
}
// ANCHOR_END: product

// ANCHOR: tally
/// Counts how often each byte occurs. Every byte is an atomic addition in global memory.
#[kernel(requires(counts.len() == 256))]
pub fn tally(bytes: &[u8], counts: &[AtomicU32]) {
    for i in grid_stride(bytes.len()) {
        let bin = usize::from(bytes[i]);
        counts[bin].fetch_add(1, Relaxed);
    }
}
// ANCHOR_END: tally

// ANCHOR: histogram
/// As `tally`, but each block counts in shared memory, and hands in its counts once, at the end.
#[kernel(requires(counts.len() == 256))]
pub fn histogram(bytes: &[u8], counts: &[AtomicU32], block: Block<256>, bins: Bins<256>) {
    for i in grid_stride(bytes.len()) {
        bins.add(usize::from(bytes[i]), 1);
    }
    let block_counts = block.sync(bins);

    // Each thread adds one bin to the grid's counts.
    let bin = block.x();
    counts[bin].fetch_add(block_counts[bin], Relaxed);
}
// ANCHOR_END: histogram
