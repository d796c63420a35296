//! Blocks fit whole or not at all, so a size that divides the multiprocessor's room badly wastes the
//! rest. The occupancy calculation finds the sizes that waste least, and CUDA's own
//! `cudaOccupancyMaxPotentialBlockSize` searches in the same way. The answer is where to start
//! measuring: more warps help only until there are enough to hide the waiting.

use gpu::{Multiprocessor, Needs};

/// The smallest block to try, and the step from each size to the next.
const WARP: u32 = 32;
/// The most threads that a block may have.
const LARGEST_BLOCK: u32 = 1024;
/// Of sizes that do equally well, the one nearest to this wins.
const USUAL_BLOCK: u32 = 256;

/// Gives the block size with the highest occupancy.
pub fn block_size(card: Multiprocessor, registers: u32) -> u32 {
    // How many warps a multiprocessor holds, if each block has so many threads.
    let warps = |threads: u32| {
        let needs = Needs { threads, registers, shared_bytes: 0 };
        card.occupancy(needs).warps
    };

    let mut best = USUAL_BLOCK;
    for size in (WARP..=LARGEST_BLOCK).step_by(WARP as usize) {
        let has_more = warps(size) > warps(best);
        let has_as_many = warps(size) == warps(best);
        let is_nearer = size.abs_diff(USUAL_BLOCK) < best.abs_diff(USUAL_BLOCK);
        if has_more || (has_as_many && is_nearer) {
            best = size;
        }
    }
    best
}
