//! Blocks fit whole or not at all, so a size that divides the multiprocessor's room badly wastes the
//! rest. The occupancy calculation finds the sizes that waste least, and CUDA's own
//! `cudaOccupancyMaxPotentialBlockSize` searches in the same way. The answer is where to start
//! measuring: more warps help only until there are enough to hide the waiting.

use gpu::{Multiprocessor, Needs};
use std::cmp::Reverse;

pub fn block_size(card: Multiprocessor, registers: u32) -> u32 {
    let warps = |threads| card.occupancy(Needs { threads, registers, shared_bytes: 0 }).warps;
    let sizes = (32..=1024).step_by(32);
    let best = sizes.min_by_key(|&threads| (Reverse(warps(threads)), u32::abs_diff(threads, 256)));
    best.unwrap_or(256)
}
