//! Many threads, and one number that they all change.
// The book shows findings in these kernels.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

// ANCHOR: racing
/// Counts the numbers above a half, wrongly.
///
/// # Safety
/// Only a launch of one thread is safe. `count` must point to a number.
#[kernel]
pub unsafe fn count_racing(input: &[f32], count: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() && input[i] > 0.5 {
        unsafe { *count += 1 };
    }
}
// ANCHOR_END: racing

// ANCHOR: atomic
/// Adds to `count[0]` the number of numbers above a half.
///
/// # Safety
/// Launch a thread for each number, along x. `count` must hold one number.
#[kernel]
pub unsafe fn count(input: &[f32], count: &[AtomicU32]) {
    let i = thread::index_1d() as usize;
    if i < input.len() && input[i] > 0.5 {
        count[0].fetch_add(1, Relaxed);
    }
}
// ANCHOR_END: atomic

// ANCHOR: largest
/// Raises `best[0]`, which holds the bits of an `f32`, to the largest of the numbers.
///
/// # Safety
/// Launch a thread for each number, along x. `best` must hold one number.
#[kernel]
pub unsafe fn largest(input: &[f32], best: &[AtomicU32]) {
    let i = thread::index_1d() as usize;
    if i >= input.len() {
        return;
    }
    let mine = input[i];
    let mut seen = best[0].load(Relaxed);
    while mine > f32::from_bits(seen) {
        match best[0].compare_exchange(seen, mine.to_bits(), Relaxed, Relaxed) {
            Ok(_) => break,
            // Another thread got there first. Look at what it left, and think again.
            Err(now) => seen = now,
        }
    }
}
// ANCHOR_END: largest
