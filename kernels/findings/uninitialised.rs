//! The `uninitialised` finding: shared memory taken to start at zero.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

// ANCHOR: wrong
/// Adds up as many as 8 numbers.
///
/// # Safety
/// Launch one block of 8 threads, with exactly 8 numbers. `total` must have room for one.
#[kernel]
pub unsafe fn sum_with_a_gap(input: &[f32], total: *mut f32) {
    #[address_space(shared)]
    static mut SLOTS: [MaybeUninit<f32>; 8] = [MaybeUninit::uninit(); 8];

    let thread = thread::thread_idx_x() as usize;
    if thread < input.len() {
        unsafe { SLOTS[thread] = MaybeUninit::new(input[thread]) };
    }
    thread::sync_threads();
    if thread == 0 {
        let mut sum = 0.0;
        for slot in 0..8 {
            sum += unsafe { SLOTS[slot].assume_init() };
        }
        unsafe { *total = sum };
    }
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Adds up as many as 8 numbers, with zero in each spare slot.
///
/// # Safety
/// Launch one block of 8 threads. `total` must have room for one number.
#[kernel]
pub unsafe fn sum_padded(input: &[f32], total: *mut f32) {
    #[address_space(shared)]
    static mut SLOTS: [MaybeUninit<f32>; 8] = [MaybeUninit::uninit(); 8];

    let thread = thread::thread_idx_x() as usize;
    let value = if thread < input.len() { input[thread] } else { 0.0 };
    unsafe { SLOTS[thread] = MaybeUninit::new(value) };
    thread::sync_threads();
    if thread == 0 {
        let mut sum = 0.0;
        for slot in 0..8 {
            sum += unsafe { SLOTS[slot].assume_init() };
        }
        unsafe { *total = sum };
    }
}
// ANCHOR_END: mended
