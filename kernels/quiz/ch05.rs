//! Kernels for chapter 5's quiz. Some are wrong on purpose.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// Copies a list, last number first.
///
/// # Safety
/// Launch along x only. `output` must have room for `input.len()` numbers.
// ANCHOR: backwards
#[kernel]
pub unsafe fn backwards(input: &[f32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        unsafe { *output.add(i) = input[input.len() - 1 - i] };
    }
}
// ANCHOR_END: backwards

/// Moves each run of three numbers one place to the left, and its first to its end.
///
/// # Safety
/// Launch a block of 3 threads for each run. `output` must be as long as `input`.
// ANCHOR: rotate
#[kernel]
pub unsafe fn rotate(input: &[u32], output: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; 3] = [MaybeUninit::uninit(); 3];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;
    unsafe { TILE[thread] = MaybeUninit::new(input[i]) };
    thread::sync_threads();
    let next = (thread + 1) % 3;
    unsafe { *output.add(i) = TILE[next].assume_init() };
}
// ANCHOR_END: rotate

/// Reverses a list where it lies, trusting a barrier to hold the whole grid.
///
/// # Safety
/// Only a launch of one block of `len` threads is safe. `data` must hold `len` numbers.
// ANCHOR: in_place
#[kernel]
pub unsafe fn reverse_in_place(data: *mut u32, len: usize) {
    let i = thread::index_1d() as usize;
    let theirs = unsafe { *data.add(len - 1 - i) };
    thread::sync_threads();
    unsafe { *data.add(i) = theirs };
}
// ANCHOR_END: in_place
