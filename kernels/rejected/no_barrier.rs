//! Does not compile: a tile is read with no barrier after it was filled.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::{Block, PerThread, Tile};

// ANCHOR: kernel
#[kernel]
pub fn reverse(input: &[u32], output: PerThread<u32>, block: Block<64>, tile: Tile<u32, 1, 64>) {
    let filled = block.fill(tile, |_, column| input[column]);
    if let Some(slot) = output.slot() {
        slot.set(filled[0][63 - block.x()]);
    }
}
// ANCHOR_END: kernel
