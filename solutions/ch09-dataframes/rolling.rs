//! On a CPU you would slide the window along, and keep what you knew. Here each thread starts afresh,
//! so no thread waits for another. That reads each row `window` times, but neighbouring threads read
//! neighbouring rows, and the cache serves nearly all of it.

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
        // The window ends with this row. Near the start, `saturating_sub` stops it at row 0.
        let end = row + 1;
        let start = end.saturating_sub(window);

        let mut peak = i32::MIN;
        for at in start..end {
            if has_value(validity, at) {
                peak = peak.max(values[at]);
            }
        }
        unsafe { *peaks.add(row) = peak };
    }
}
