//! Work out the minutes that each flight made up in the air: its departure delay minus its arrival
//! delay. Where either is null the result is null, and its value is 0.
//!
//! Each column has a bitmap, in which bit `row % 32` of word `row / 32` is 1 if the row has a value.
//! Write the result's bitmap too, with 0 in the bits past the last row. There is a thread for each
//! row, and blocks are whole warps.
//!
//! `[10, 5, null]` and `[4, null, 1]` give the values `[6, 0, 0]` and the bitmap `[0b001]`.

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
    // TODO: mind the nulls, and write the bitmap.
    if exists {
        unsafe { *gains.add(row) = left[row] - landed[row] };
    }
}
