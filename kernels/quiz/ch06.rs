//! Kernels for chapter 6's quiz. All are wrong on purpose.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};
use kernel_support::warp::{self, ALL_LANES};

/// Counts the threads, and loses additions between the load and the store.
///
/// # Safety
/// Any launch is safe.
// ANCHOR: two_steps
#[kernel]
pub unsafe fn count_threads(count: &[AtomicU32]) {
    let seen = count[0].load(Relaxed);
    count[0].store(seen + 1, Relaxed);
}
// ANCHOR_END: two_steps

/// Gives each thread the next lane's number, by a shuffle that the spare lanes never reach.
///
/// # Safety
/// Launch one block of 32 threads. Only an `input` and an `output` of 32 numbers are safe.
// ANCHOR: guarded_shuffle
#[kernel]
pub unsafe fn take_next(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        let next = unsafe { warp::shuffle_down(ALL_LANES, input[i], 1) };
        unsafe { *output.add(i) = next };
    }
}
// ANCHOR_END: guarded_shuffle

/// The largest of up to 32 numbers, unless they are all negative and a spare lane's 0 wins.
///
/// # Safety
/// Launch one block of 32 threads. `output` must point to a number.
// ANCHOR: warmest
#[kernel]
pub unsafe fn warmest(input: &[i32], output: *mut i32) {
    let lane = thread::thread_idx_x() as usize;
    let mut best = if lane < input.len() { input[lane] } else { 0 };
    for distance in [16, 8, 4, 2, 1] {
        let further_on = unsafe { warp::shuffle_down(ALL_LANES, best, distance) };
        best = best.max(further_on);
    }
    if lane == 0 {
        unsafe { *output = best };
    }
}
// ANCHOR_END: warmest
