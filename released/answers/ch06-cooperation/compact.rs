//! A reading's place is the number of kept readings before it, which is a scan of ones and zeros.
//! Within a warp that takes no shuffles: the vote holds all 32 marks, so mask off the lanes from this
//! one up and count the bits. Every lane counts the whole vote too, so all agree on `filled`.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// # Safety
/// Launch one block of 32 threads. `kept` must have room for all the readings above `limit`.
#[kernel]
pub unsafe fn compact(readings: &[u32], limit: u32, kept: *mut u32) {
    let lane = thread::thread_idx_x();
    let mut filled = 0;
    for first in (0..readings.len()).step_by(32) {
        let reading = readings.get(first + lane as usize).copied().unwrap_or(0);
        let votes = unsafe { warp::ballot(warp::ALL_LANES, reading > limit) };
        let before_me = (votes & ((1 << lane) - 1)).count_ones();
        if reading > limit {
            unsafe { *kept.add((filled + before_me) as usize) = reading };
        }
        filled += votes.count_ones();
    }
}
