//! Safe kernels that are wrong on purpose, and so end in a clean panic.
// The book shows findings in these kernels.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::{Block, PerBlock, PerThread, Tile};

/// The threads in a block.
const BLOCK: usize = 64;

// ANCHOR: early_return
/// Writes 0, 1, 2, …, each from a cell that the thread at the block's other end filled.
#[kernel]
pub fn early_return(output: PerThread<u32>, block: Block<BLOCK>, tile: Tile<u32, 1, BLOCK>) {
    let Some(slot) = output.slot() else { return };
    let filled = block.fill(tile, |_, column| (BLOCK - 1 - column) as u32);
    let ready = block.sync(filled);
    slot.set(ready[0][BLOCK - 1 - block.x()]);
}
// ANCHOR_END: early_return

/// `early_return`, mended: spare threads leave only after the barrier.
#[kernel]
pub fn late_return(output: PerThread<u32>, block: Block<BLOCK>, tile: Tile<u32, 1, BLOCK>) {
    let filled = block.fill(tile, |_, column| (BLOCK - 1 - column) as u32);
    let ready = block.sync(filled);
    let Some(slot) = output.slot() else { return };
    slot.set(ready[0][BLOCK - 1 - block.x()]);
}

// ANCHOR: barrier_in_a_branch
/// Counts the block's even threads. But only those come to be counted.
#[kernel]
pub fn barrier_in_a_branch(counts: PerBlock<u32>, block: Block<BLOCK>) {
    let mut count = 0;
    if block.x().is_multiple_of(2) {
        count = block.sum(1);
    }
    if let Some(slot) = counts.slot() {
        slot.set(count);
    }
}
// ANCHOR_END: barrier_in_a_branch

// ANCHOR: panic_before_a_barrier
/// Writes the input's first number everywhere. But it fills the tile from past the input's end.
#[kernel]
pub fn panic_before_a_barrier(
    input: &[u32],
    output: PerThread<u32>,
    block: Block<BLOCK>,
    tile: Tile<u32, 1, BLOCK>,
) {
    let filled = block.fill(tile, |_, column| input[column]);
    let ready = block.sync(filled);
    if let Some(slot) = output.slot() {
        slot.set(ready[0][0]);
    }
}
// ANCHOR_END: panic_before_a_barrier
