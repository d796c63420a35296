//! Two kernels that often give the right answer on a GPU, and are wrong.
// The book shows findings in these kernels.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

// ANCHOR: lockstep
/// Adds up 32 numbers, with one warp.
///
/// # Safety
/// No launch is safe. It is meant for one block of 32 threads, and a `total` of one number.
#[kernel]
pub unsafe fn sum_in_lockstep(input: &[u32], total: *mut u32) {
    #[address_space(shared)]
    static mut SUMS: [MaybeUninit<u32>; 32] = [MaybeUninit::uninit(); 32];

    let thread = thread::thread_idx_x() as usize;
    let mut sum = input[thread];
    for half in [16, 8, 4, 2, 1] {
        unsafe { SUMS[thread] = MaybeUninit::new(sum) };
        thread::sync_threads();
        sum += unsafe { SUMS[thread ^ half].assume_init() };
    }
    if thread == 0 {
        unsafe { *total = sum };
    }
}
// ANCHOR_END: lockstep

// ANCHOR: one_too_far
/// Writes the squares of 0 to `len - 1`.
///
/// # Safety
/// `output` must have room for `len` numbers. Even then, not every launch is safe.
#[kernel]
pub unsafe fn squares(output: *mut u32, len: u32) {
    let i = thread::index_1d();
    if i <= len {
        unsafe { *output.add(i as usize) = i * i };
    }
}
// ANCHOR_END: one_too_far
