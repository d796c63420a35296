//! Does not compile: a thread cannot choose its element.

#![forbid(unsafe_code)]

use cuda_std::{kernel, thread};
use kernel_support::safe::PerThread;

// ANCHOR: kernel
#[kernel]
pub fn double(input: &[f32], output: PerThread<f32>) {
    let i = thread::thread_idx_x() as usize;
    output[i] = 2.0 * input[i];
}
// ANCHOR_END: kernel
