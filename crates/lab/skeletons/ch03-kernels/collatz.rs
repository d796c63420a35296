//! Take a number. If it is even, halve it; if it is odd, multiply it by 3 and add 1. Repeat until you
//! reach 1. For each number in `starts`, count the steps that this takes. Every start is at least 1.
//!
//! 6 goes 3, 10, 5, 16, 8, 4, 2, 1, which is 8 steps. So `[1, 6, 27]` becomes `[0, 8, 111]`.
//!
//! Some numbers climb very high on the way.

use cuda_std::{kernel, thread};

/// Counts the steps from each start down to 1, with a thread for each.
///
/// # Safety
/// `steps` must have room for `starts.len()` numbers.
#[kernel]
pub unsafe fn collatz(starts: &[u32], steps: *mut u32) {
    // TODO: follow this thread's number down to 1.
}
