//! Guard the furthest element that a thread touches, which here is `i + 1`. The tempting
//! `i < prices.len() - 1` is wrong for an empty slice: the subtraction wraps round to a huge
//! number, and lets every thread through.

use cuda_std::{kernel, thread};

/// Writes the change from each day's price to the next day's.
///
/// # Safety
/// `changes` must have room for one number fewer than `prices` holds.
#[kernel]
pub unsafe fn guard(prices: &[f32], changes: *mut f32) {
    let i = thread::index_1d() as usize;
    if i + 1 < prices.len() {
        unsafe { *changes.add(i) = prices[i + 1] - prices[i] };
    }
}
