//! Keep the readings that are above `limit`, in order and with no gaps. That is **stream
//! compaction**. One warp does it all, 32 readings at a time.
//!
//! `warp::ballot` gives every lane the same 32 bits, with bit `n` set if lane `n` voted true. Use it
//! to work out where each kept reading goes.
//!
//! `[7, 2, 9, 4, 8]` with a limit of 5 becomes `[7, 9, 8]`.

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

        // TODO: write the reading if it is kept, and move `filled` on.
    }
}
