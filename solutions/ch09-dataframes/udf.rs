//! Thirty-two threads share one word of the bitmap, so they cannot each write their own bit: that
//! would be a race. A warp's vote is exactly that word, and one lane stores it. The spare lanes must
//! vote too, and they vote no.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// One word of a bitmap has the bits of so many rows.
const ROWS_PER_WORD: usize = 32;

/// Whether `row` has a value, by a bitmap with a bit for each row.
fn has_value(validity: &[u32], row: usize) -> bool {
    let word = validity[row / ROWS_PER_WORD];
    let bit = row % ROWS_PER_WORD;
    (word >> bit) & 1 == 1
}

/// Writes each flight's delay when it `left` minus its delay when it `landed`, and their bitmap.
///
/// # Safety
/// Launch whole warps, along x. `gains` must have room for a number for each row, and `validity`
/// for a bit.
#[kernel]
pub unsafe fn udf(
    left: &[i32],
    left_validity: &[u32],
    landed: &[i32],
    landed_validity: &[u32],
    gains: *mut i32,
    validity: *mut u32,
) {
    let row = thread::index_1d() as usize;
    let exists = row < left.len();
    let is_known = exists && has_value(left_validity, row) && has_value(landed_validity, row);
    if exists {
        let gain = if is_known { left[row] - landed[row] } else { 0 };
        unsafe { *gains.add(row) = gain };
    }

    // Each lane votes for its own row's bit, and the row that starts the word stores it.
    let word = unsafe { warp::ballot(warp::ALL_LANES, is_known) };
    if exists && row.is_multiple_of(ROWS_PER_WORD) {
        unsafe { *validity.add(row / ROWS_PER_WORD) = word };
    }
}
