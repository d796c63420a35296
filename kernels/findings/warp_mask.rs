//! The `warp-mask` finding: a mask that does not match the lanes that make the call.

use cuda_std::{kernel, thread};
use kernel_support::warp;

// ANCHOR: wrong
/// Swaps each number with its neighbour: 0 with 1, 2 with 3, and so on.
///
/// # Safety
/// Only a launch of one block of 8 threads is safe. `output` must have room for 8 numbers.
#[kernel]
pub unsafe fn swap_pairs_short_mask(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;
    let theirs = unsafe { warp::shuffle_xor(0xff, input[i], 1) };
    unsafe { *output.add(i) = theirs };
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Swaps each number with its neighbour.
///
/// # Safety
/// Blocks must be whole warps. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn swap_pairs(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;
    let mine = if i < input.len() { input[i] } else { 0 };
    let theirs = unsafe { warp::shuffle_xor(warp::ALL_LANES, mine, 1) };
    if i < input.len() {
        unsafe { *output.add(i) = theirs };
    }
}
// ANCHOR_END: mended
