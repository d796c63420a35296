//! Given a price for each day, work out the change from each day to the next. There is one change
//! fewer than there are prices, and none at all for no prices.
//!
//! As given, the arithmetic is right, but every thread does it. Let through only the threads that have a
//! change to work out.
//!
//! `[10.0, 12.0, 11.5]` becomes `[2.0, -0.5]`.

use cuda_std::{kernel, thread};

/// Writes the change from each day's price to the next day's.
///
/// # Safety
/// `changes` must have room for one number fewer than `prices` holds.
#[kernel]
pub unsafe fn guard(prices: &[f32], changes: *mut f32) {
    let i = thread::index_1d() as usize;
    // TODO: guard this.
    unsafe { *changes.add(i) = prices[i + 1] - prices[i] };
}
