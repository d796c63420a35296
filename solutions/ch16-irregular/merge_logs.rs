//! The first `place` events of the merge are some from the start of `a`, and the rest from the
//! start of `b`. So one number says where a share starts: how many come from `a`. To test a guess,
//! compare the first event that it leaves out of `a` with the last that it takes from `b`. If the
//! one in `a` should come first, the guess is too low.
//!
//! The search and the merge must settle ties in the same way, here with `<=` in favour of `a`.
//! Otherwise neighbouring threads disagree about where one stops and the next starts, so that one
//! event appears twice and another is lost. Had the output been times, you would never have seen
//! it.

use cuda_std::{kernel, thread};

/// The places of the output that each thread fills.
const SHARE: usize = 16;

/// How many of the merge's first `place` events come from `a`.
fn taken_from_a(a: &[u32], b: &[u32], place: usize) -> usize {
    // Neither log can give more than it has.
    let mut low = place.saturating_sub(b.len());
    let mut high = place.min(a.len());
    while low < high {
        let guess = (low + high) / 2;
        let first_left_in_a = a[guess];
        let last_taken_from_b = b[place - guess - 1];
        if first_left_in_a <= last_taken_from_b {
            low = guess + 1;
        } else {
            high = guess;
        }
    }
    low
}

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

    // The next event of each log.
    let mut i = taken_from_a(a, b, start);
    let mut j = start - i;
    for place in start..end {
        let is_from_a = j == b.len() || (i < a.len() && a[i] <= b[j]);
        let event = if is_from_a { i } else { a.len() + j };
        unsafe { *order.add(place) = event as u32 };
        if is_from_a {
            i += 1;
        } else {
            j += 1;
        }
    }
}
