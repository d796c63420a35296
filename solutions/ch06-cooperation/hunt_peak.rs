//! The spare threads left early. So they missed the barriers, and their slots were never filled,
//! though the tree read them. They must stay, and bring a value that cannot win. For a sum that is
//! 0; for a maximum it is the smallest number there is.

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

    // A spare thread stays, and brings a number that cannot win.
    let mut best = if i < heights.len() { heights[i] } else { i32::MIN };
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
