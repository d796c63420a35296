//! The spare threads left early. So they missed the barriers, and their slots were never filled,
//! though the tree read them. They must stay, and bring a value that cannot win. For a sum that is
//! 0; for a maximum it is the smallest number there is.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// # Safety
/// Blocks must have 128 threads. `peaks` must have room for one number a block.
#[kernel]
pub unsafe fn hunt_peak(heights: &[i32], peaks: *mut i32) {
    #[address_space(shared)]
    static mut BEST: [MaybeUninit<i32>; 128] = [MaybeUninit::uninit(); 128];

    let (t, i) = (thread::thread_idx_x() as usize, thread::index_1d() as usize);
    let mut best = heights.get(i).copied().unwrap_or(i32::MIN);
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
