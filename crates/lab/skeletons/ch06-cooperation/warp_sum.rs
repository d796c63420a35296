//! Cut a list into groups of 32, of which the last may be short. Replace every number with the total
//! of its group. There is a thread for each number, and blocks are whole warps.
//!
//! Read each number only once, and use no shared memory and no atomics.
//!
//! The numbers 1 to 34 become thirty-two 528s, and then `[67, 67]`.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// Replaces each number with the total of its warp's numbers.
///
/// # Safety
/// Blocks must be whole warps, along x. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn warp_sum(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;

    // TODO: add up across the warp. Mind the spare lanes.
    if i < input.len() {
        unsafe { *output.add(i) = input[i] };
    }
}
