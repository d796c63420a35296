//! Each block of 128 threads should find the largest of its numbers. They may be negative, and the
//! last block may have fewer than 128.
//!
//! This kernel is right when the length is a multiple of 128, and that is all that its author tried.
//! Run the check, read what it finds, and mend it.
//!
//! `[-7, -2, -5]` gives `[-2]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// # Safety
/// Blocks must have 128 threads. `peaks` must have room for one number a block.
#[kernel]
pub unsafe fn hunt_peak(heights: &[i32], peaks: *mut i32) {
    #[address_space(shared)]
    static mut BEST: [MaybeUninit<i32>; 128] = [MaybeUninit::uninit(); 128];

    let (t, i) = (thread::thread_idx_x() as usize, thread::index_1d() as usize);
    // TODO: the mistake is somewhere below.
    if i >= heights.len() {
        return;
    }
    let mut best = heights[i];
    unsafe { BEST[t] = MaybeUninit::new(best) };
    for half in [64, 32, 16, 8, 4, 2, 1] {
        thread::sync_threads();
        if t < half {
            best = best.max(unsafe { BEST[t + half].assume_init() });
            unsafe { BEST[t] = MaybeUninit::new(best) };
        }
    }
    if t == 0 {
        unsafe { *peaks.add(thread::block_idx_x() as usize) = best };
    }
}
