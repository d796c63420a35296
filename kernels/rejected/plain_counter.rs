//! Does not compile: a number that every thread changes must be atomic.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::grid_stride;

// ANCHOR: kernel
#[kernel]
pub fn tally(bytes: &[u8], counts: &[u32]) {
    for i in grid_stride(bytes.len()) {
        counts[usize::from(bytes[i])] += 1;
    }
}
// ANCHOR_END: kernel
