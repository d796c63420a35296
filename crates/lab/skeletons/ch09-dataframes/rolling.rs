//! For each row, find the largest value among that row and the `window - 1` before it. Pass over
//! nulls, and near the start use the rows that there are. Where all are null, write `i32::MIN`.
//!
//! A null row holds a number that means nothing. There is a thread for each row.
//!
//! `[3, null, 1, 2]` with a window of 2 becomes `[3, 3, 1, 2]`.

use cuda_std::{kernel, thread};

/// One word of a bitmap has the bits of so many rows.
const ROWS_PER_WORD: usize = 32;

/// Whether `row` has a value, by a bitmap with a bit for each row.
fn has_value(validity: &[u32], row: usize) -> bool {
    let word = validity[row / ROWS_PER_WORD];
    let bit = row % ROWS_PER_WORD;
    (word >> bit) & 1 == 1
}

/// Writes the largest value in each row's window, with a thread for each row.
///
/// # Safety
/// Launch along x only. `peaks` must have room for a number for each row.
#[kernel]
pub unsafe fn rolling(values: &[i32], validity: &[u32], window: usize, peaks: *mut i32) {
    let row = thread::index_1d() as usize;
    if row < values.len() {
        // TODO: look back over the window.
        let peak = values[row];
        unsafe { *peaks.add(row) = peak };
    }
}
