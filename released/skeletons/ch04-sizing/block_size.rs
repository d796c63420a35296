//! A kernel needs `registers` registers for each thread, and no shared memory. Choose its block size
//! for this `card`.
//!
//! Of the multiples of 32 up to 1,024, take the one that keeps the most warps on a multiprocessor.
//! Where several do, take the one nearest to 256.
//!
//! On an H100, a kernel with 32 registers gets 256. With 48 registers it gets 256 too, but with 56
//! it gets 288: four such blocks are 36 warps, where four of 256 are only 32.

use gpu::{Multiprocessor, Needs};

pub fn block_size(card: Multiprocessor, registers: u32) -> u32 {
    let warps = |threads| card.occupancy(Needs { threads, registers, shared_bytes: 0 }).warps;
    // TODO: try each size, and keep the best.
    256
}
