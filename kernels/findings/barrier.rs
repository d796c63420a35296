//! The `barrier` finding: threads of one block that do not meet at the same call.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

// ANCHOR: wrong
/// Thread 0 fetches the first number, and every thread subtracts it from its own.
///
/// # Safety
/// No launch of more than one thread is safe.
#[kernel]
pub unsafe fn rebase_split(input: &[f32], output: *mut f32) {
    #[address_space(shared)]
    static mut FIRST: MaybeUninit<f32> = MaybeUninit::uninit();

    let thread = thread::thread_idx_x() as usize;
    if thread == 0 {
        unsafe { FIRST = MaybeUninit::new(input[0]) };
        thread::sync_threads();
    } else {
        thread::sync_threads();
    }
    if thread < input.len() {
        unsafe { *output.add(thread) = input[thread] - FIRST.assume_init() };
    }
}
// ANCHOR_END: wrong

/// `rebase`, in which spare threads leave before the barrier.
///
/// # Safety
/// Launch one block of `input.len()` threads. `output` must have room for as many numbers.
#[kernel]
pub unsafe fn rebase_returning(input: &[f32], output: *mut f32) {
    #[address_space(shared)]
    static mut FIRST: MaybeUninit<f32> = MaybeUninit::uninit();

    // ANCHOR: early_return
    let thread = thread::thread_idx_x() as usize;
    if thread >= input.len() {
        return;
    }
    if thread == 0 {
        unsafe { FIRST = MaybeUninit::new(input[0]) };
    }
    thread::sync_threads();
    unsafe { *output.add(thread) = input[thread] - FIRST.assume_init() };
    // ANCHOR_END: early_return
}

// ANCHOR: mended
/// Subtracts the first number from every number.
///
/// # Safety
/// Launch one block. `input` must not be empty, and `output` must be as long.
#[kernel]
pub unsafe fn rebase(input: &[f32], output: *mut f32) {
    #[address_space(shared)]
    static mut FIRST: MaybeUninit<f32> = MaybeUninit::uninit();

    let thread = thread::thread_idx_x() as usize;
    if thread == 0 {
        unsafe { FIRST = MaybeUninit::new(input[0]) };
    }
    thread::sync_threads();
    if thread < input.len() {
        unsafe { *output.add(thread) = input[thread] - FIRST.assume_init() };
    }
}
// ANCHOR_END: mended
