//! Does not compile: an output that may be new cannot be read.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::PerThread;

// ANCHOR: kernel
#[kernel]
pub fn add_to(input: &[f32], sums: PerThread<f32>) {
    if let Some(slot) = sums.slot() {
        slot.set(slot.get() + input[slot.index()]);
    }
}
// ANCHOR_END: kernel
