//! A kernel needs `registers` registers for each thread, and no shared memory. Choose its block size
//! for this `card`.
//!
//! Of the multiples of 32 up to 1,024, take the one that keeps the most warps on a multiprocessor
//! (an SM), and so has the highest occupancy. Where several do, take the one nearest to 256.
//!
//! On an H100, a kernel with 32 registers gets 256. With 48 registers it gets 256 too, but with 56
//! it gets 288: four such blocks are 36 warps, where four of 256 are only 32.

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

    // TODO: try each size, and keep the best.
    USUAL_BLOCK
}
