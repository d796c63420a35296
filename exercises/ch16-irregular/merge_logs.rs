//! Two machines each keep a log, and `a` and `b` are the times of their events, in rising order.
//! Put all the events in order of time. Write their *numbers*, and not their times: `a[i]` is event
//! `i`, and `b[j]` is event `a.len() + j`. Many events have the same time. Of those, the lower
//! number comes first, which makes the merge *stable*. Either log may be empty.
//!
//! There is a thread for every `SHARE` places of `order`. Use merge path: have each thread find by
//! binary search where its share starts in the two logs, and merge from there. A search for every
//! event would read too much.
//!
//! `[10, 20, 20]` and `[5, 20]` give `[3, 0, 1, 2, 4]`.

use cuda_std::{kernel, thread};

/// The places of the output that each thread fills.
const SHARE: usize = 16;

/// Writes the numbers of both logs' events, in order of time.
///
/// # Safety
/// Launch along x. `order` must have room for `a.len() + b.len()` numbers.
#[kernel]
pub unsafe fn merge_logs(a: &[u32], b: &[u32], order: *mut u32) {
    let events = a.len() + b.len();
    let start = thread::index_1d() as usize * SHARE;
    if start >= events {
        return;
    }
    let end = (start + SHARE).min(events);

    // TODO: find how many of the first `start` events come from each log, and merge from there.
    for place in start..end {
        let event = place;
        unsafe { *order.add(place) = event as u32 };
    }
}
