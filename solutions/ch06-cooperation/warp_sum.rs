//! With `shuffle_xor` the two lanes of each pair swap values and both add, so after five rounds every
//! lane has the total. (`shuffle_down`, and then a `shuffle` from lane 0, works too.) The mask names
//! all 32 lanes, so the spare ones must take part, with a zero.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// Replaces each number with the total of its warp's numbers.
///
/// # Safety
/// Blocks must be whole warps, along x. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn warp_sum(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;

    // A spare lane brings a zero.
    let mut sum = if i < input.len() { input[i] } else { 0 };
    // In each round, a lane's partner is the one whose number differs from its own in this bit.
    for bit in [16, 8, 4, 2, 1] {
        let partners_sum = unsafe { warp::shuffle_xor(warp::ALL_LANES, sum, bit) };
        sum += partners_sum;
    }

    if i < input.len() {
        unsafe { *output.add(i) = sum };
    }
}
