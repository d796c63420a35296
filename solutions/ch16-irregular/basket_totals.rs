//! A thread's share is eight items, wherever the baskets' ends fall. It cuts that share into
//! pieces, one for each basket that it meets, adds up each piece in a variable, and hands it in
//! with one atomic. Each piece ends with a share or with a basket, so there are no more pieces than
//! those.
//!
//! A binary search finds each piece's basket. Empty baskets have the same offset as the basket
//! after them, so the search must find the *last* that starts at or before the item. To step on to
//! the next basket would often be quicker than a new search. But one unlucky thread would then step
//! through all the empty ones.
//!
//! Merge path is the other cure, and passes too. It counts the end of a basket as work, like an
//! item, and so needs only one search a thread.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// How much each thread should take on.
const SHARE: usize = 8;

/// The basket that holds `item`: the last that starts at or before it.
fn basket_of(offsets: &[u32], item: usize) -> usize {
    // Basket `low` starts at or before the item, and basket `high` after it.
    let mut low = 0;
    let mut high = offsets.len() - 1;
    while high - low > 1 {
        let middle = (low + high) / 2;
        if offsets[middle] as usize <= item {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// Adds the prices in each basket to its total.
///
/// # Safety
/// Launch along x.
#[kernel]
pub unsafe fn basket_totals(offsets: &[u32], prices: &[u32], totals: &[AtomicU32]) {
    let mut item = thread::index_1d() as usize * SHARE;
    let share_end = (item + SHARE).min(prices.len());

    while item < share_end {
        // This piece goes as far as the end of its basket, or of the share.
        let basket = basket_of(offsets, item);
        let basket_end = offsets[basket + 1] as usize;
        let piece_end = basket_end.min(share_end);

        let mut sum = 0;
        for at in item..piece_end {
            sum += prices[at];
        }
        totals[basket].fetch_add(sum, Relaxed);
        item = piece_end;
    }
}
