//! Each block of 128 threads should find the largest of its numbers. They may be negative, and the
//! last block may have fewer than 128.
//!
//! This kernel is right when the length is a multiple of 128, and that is all that its author tried.
//! Run the check, read what it finds, and mend it.
//!
//! `[-7, -2, -5]` gives `[-2]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The threads in a block.
const BLOCK: usize = 128;

/// Writes the largest of each block's `heights`.
///
/// # Safety
/// Blocks must have `BLOCK` threads. `peaks` must have room for one number a block.
#[kernel]
pub unsafe fn hunt_peak(heights: &[i32], peaks: *mut i32) {
    #[address_space(shared)]
    static mut BEST: [MaybeUninit<i32>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;

    // TODO: the mistake is somewhere below.
    if i >= heights.len() {
        return;
    }
    let mut best = heights[i];
    unsafe { BEST[thread] = MaybeUninit::new(best) };

    // In each round, each slot of the lower half keeps the larger of itself and its partner.
    for half in [64, 32, 16, 8, 4, 2, 1] {
        thread::sync_threads();
        if thread < half {
            let partner = thread + half;
            let theirs = unsafe { BEST[partner].assume_init() };
            best = best.max(theirs);
            unsafe { BEST[thread] = MaybeUninit::new(best) };
        }
    }

    // Thread 0 holds the largest of the whole block.
    if thread == 0 {
        let block = thread::block_idx_x() as usize;
        unsafe { *peaks.add(block) = best };
    }
}
