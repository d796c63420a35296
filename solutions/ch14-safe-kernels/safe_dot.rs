//! `grid_stride` gives each index to exactly one thread, however many there are. A spare thread gets
//! none, so it brings a zero with no guard of yours. `block.sum` takes the place of the shared array,
//! the tree and its barriers. Every thread must call it, so it stands outside the loop and the `if`.
//!
//! All the threads learn the block's sum, so only one may hand it in. If they all did, the kernel
//! would still be safe, and its total 256 times too large: safe does not mean right.

#![forbid(unsafe_code)]

use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::kernel;
use kernel_support::safe::{Block, grid_stride};

/// The threads in a block.
const BLOCK: usize = 256;

/// Adds the dot product of `a` and `b` to `total[0]`, with however many blocks there are.
#[kernel(requires(a.len() == b.len(), total.len() == 1))]
pub fn safe_dot(a: &[f32], b: &[f32], total: &[AtomicF32], block: Block<BLOCK>) {
    // Alone: add up the products that fall to this thread.
    let mut sum = 0.0;
    for i in grid_stride(a.len()) {
        sum += a[i] * b[i];
    }

    // Together: every thread learns the block's sum, and one of them hands it in.
    let block_sum = block.sum(sum);
    if block.thread() == 0 {
        total[0].fetch_add(block_sum, Relaxed);
    }
}
