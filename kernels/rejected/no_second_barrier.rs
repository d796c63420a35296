//! Does not compile: a tile is filled again while other threads may be reading it.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::{Block, PerThread, Tile};

// ANCHOR: kernel
#[kernel]
pub fn sum_of_ends(input: &[u32], sums: PerThread<u32>, block: Block<64>, tile: Tile<u32, 1, 64>) {
    let mut sum = 0;
    for run in input.chunks_exact(64) {
        let filled = block.fill(tile, |_, column| run[column]);
        let ready = block.sync(filled);
        sum += ready[0][63 - block.x()];
    }
    if let Some(slot) = sums.slot() {
        slot.set(sum);
    }
}
// ANCHOR_END: kernel
