//! Does not compile: a spare thread has no slot to write.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::PerThread;

// ANCHOR: kernel
#[kernel]
pub fn ones(output: PerThread<f32>) {
    output.slot().set(1.0);
}
// ANCHOR_END: kernel
