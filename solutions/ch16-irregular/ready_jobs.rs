//! In a breadth-first search, the *first* thread to reach a vertex adds it to the next frontier.
//! Here it is the *last*. Either way, one atomic must both make the change and say who made it.
//! `fetch_sub` gives the value that it found, and however many threads arrive together, exactly one
//! finds 1. To subtract and then look would let several see the 0.
//!
//! A second atomic hands out the places in the list, so their order may differ from run to run.
//! Repeat the step with `ready` as the next `finished`, and you have a *topological sort*.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// Lists the jobs for which the `finished` ones were the last to wait for.
///
/// # Safety
/// Launch along x. `ready` must have room for every job, and `count[0]` must be 0.
#[kernel]
pub unsafe fn ready_jobs(
    offsets: &[u32],
    columns: &[u32],
    finished: &[u32],
    waiting: &[AtomicU32],
    ready: *mut u32,
    count: &[AtomicU32],
) {
    let i = thread::index_1d() as usize;
    if i >= finished.len() {
        return;
    }
    let job = finished[i] as usize;

    let start = offsets[job] as usize;
    let end = offsets[job + 1] as usize;
    for edge in start..end {
        let follower = columns[edge];
        let was_waiting_for = waiting[follower as usize].fetch_sub(1, Relaxed);
        if was_waiting_for == 1 {
            let place = count[0].fetch_add(1, Relaxed);
            unsafe { *ready.add(place as usize) = follower };
        }
    }
}
