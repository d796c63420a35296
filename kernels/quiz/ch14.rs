//! Kernels for chapter 14's quiz. Some are wrong on purpose.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::{Block, PerBlock, PerThread};

/// Writes ones.
// ANCHOR: unwrapped
#[kernel]
pub fn unwrapped(output: PerThread<f32>) {
    output.slot().unwrap().set(1.0);
}
// ANCHOR_END: unwrapped

/// Copies a list, last number first.
// ANCHOR: backwards
#[kernel(requires(input.len() == output.len()))]
pub fn backwards(input: &[u32], output: PerThread<u32>) {
    if let Some(slot) = output.slot() {
        let opposite = (input.len() - slot.index()) % input.len();
        slot.set(input[opposite]);
    }
}
// ANCHOR_END: backwards

/// Counts each block's threads.
// ANCHOR: headcount
#[kernel]
pub fn headcount(counts: PerBlock<u32>, block: Block<32>) {
    if counts.index().is_none() {
        return;
    }
    let count = block.sum(1);
    if let Some(slot) = counts.slot() {
        slot.set(count);
    }
}
// ANCHOR_END: headcount
