//! The `race` finding: one counter for many threads, and a missing barrier.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering};
use cuda_std::{address_space, kernel, thread};

// ANCHOR: wrong
/// Each thread adds 1 to `count`.
///
/// # Safety
/// Only a launch of one thread is safe. `count` must point to a number.
#[kernel]
pub unsafe fn count_racing(count: *mut u32) {
    unsafe { *count += 1 };
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Each thread adds 1 to `count[0]`.
///
/// # Safety
/// Any launch is safe.
#[kernel]
pub unsafe fn count_atomically(count: &[AtomicU32]) {
    count[0].fetch_add(1, Ordering::Relaxed);
}
// ANCHOR_END: mended

// ANCHOR: wrong_reverse
/// Reverses 8 numbers: each thread puts one down, and picks another up.
///
/// # Safety
/// No launch is safe.
#[kernel]
pub unsafe fn reverse_racing(input: &[u32], output: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; 8] = [MaybeUninit::uninit(); 8];

    let thread = thread::thread_idx_x() as usize;
    unsafe { TILE[thread] = MaybeUninit::new(input[thread]) };
    unsafe { *output.add(thread) = TILE[7 - thread].assume_init() };
}
// ANCHOR_END: wrong_reverse

/// Reverses 8 numbers.
///
/// # Safety
/// Launch one block of 8 threads. `output` must have room for 8 numbers.
#[kernel]
pub unsafe fn reverse(input: &[u32], output: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; 8] = [MaybeUninit::uninit(); 8];

    let thread = thread::thread_idx_x() as usize;
    // ANCHOR: mended_reverse
    unsafe { TILE[thread] = MaybeUninit::new(input[thread]) };
    thread::sync_threads();
    unsafe { *output.add(thread) = TILE[7 - thread].assume_init() };
    // ANCHOR_END: mended_reverse
}
