//! A reading's place is the number of kept readings before it, which is a scan of ones and zeros.
//! Within a warp that takes no shuffles: the vote holds all 32 marks, so mask off the lanes from this
//! one up and count the bits. Every lane counts the whole vote too, so all agree on `filled`.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// The threads in a warp, and here in a block.
const LANES: usize = 32;

/// Copies the readings that are above `limit` to the front of `kept`, in order.
///
/// # Safety
/// Launch one block of 32 threads. `kept` must have room for all the readings above `limit`.
#[kernel]
pub unsafe fn compact(readings: &[u32], limit: u32, kept: *mut u32) {
    let lane = thread::thread_idx_x();
    // How many readings the earlier turns have kept.
    let mut filled = 0;
    for first in (0..readings.len()).step_by(LANES) {
        // A spare lane brings a zero, which is above no limit.
        let i = first + lane as usize;
        let reading = if i < readings.len() { readings[i] } else { 0 };
        let is_kept = reading > limit;
        let votes = unsafe { warp::ballot(warp::ALL_LANES, is_kept) };

        // This has a 1 for each lower lane. For lane 3 it is 0b111.
        let lower_lanes = (1 << lane) - 1;
        let before_me = (votes & lower_lanes).count_ones();
        if is_kept {
            let place = (filled + before_me) as usize;
            unsafe { *kept.add(place) = reading };
        }
        filled += votes.count_ones();
    }
}
