//! Add up each shopper's basket. `prices` holds all the baskets' items, one basket after another.
//! Basket `b` is the items from `offsets[b]` up to `offsets[b + 1]`. Add its total to `totals[b]`,
//! which starts at 0. This is a *segmented sum*.
//!
//! As given, the kernel is right, and a thread takes whole baskets. But one basket may hold most of
//! the items, and thousands in a row may be empty. Give the threads equal shares of the work,
//! whatever the baskets are like. Make no more atomics than one for each thread and one for each
//! basket.
//!
//! There is a thread for every `SHARE` items, and another for every `SHARE` baskets. You need not
//! use them all. The merge path is one good way, and equal shares of the items alone are another, if
//! a thread searches its way past the empty baskets. Par is for the second.
//!
//! Prices of `[5, 1, 2, 9]` with offsets of `[0, 3, 3, 4]` give `[8, 0, 9]`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// How much each thread should take on.
const SHARE: usize = 8;

/// Adds the prices in each basket to its total.
///
/// # Safety
/// Launch along x.
#[kernel]
pub unsafe fn basket_totals(offsets: &[u32], prices: &[u32], totals: &[AtomicU32]) {
    let first = thread::index_1d() as usize * SHARE;

    // TODO: share out the items, and not only the baskets.
    for basket in first..(first + SHARE).min(totals.len()) {
        let start = offsets[basket] as usize;
        let end = offsets[basket + 1] as usize;
        let mut sum = 0;
        for item in start..end {
            sum += prices[item];
        }
        totals[basket].fetch_add(sum, Relaxed);
    }
}
