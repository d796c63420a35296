//! On a CPU you would slide the window along, and keep what you knew. Here each thread starts afresh,
//! so no thread waits for another. That reads each row `window` times, but neighbouring threads read
//! neighbouring rows, and the cache serves nearly all of it.

use cuda_std::{kernel, thread};

/// Whether `row` has a value, by a bitmap with a bit for each row.
fn has_value(validity: &[u32], row: usize) -> bool {
    validity[row / 32] >> (row % 32) & 1 == 1
}

/// # Safety
/// Launch along x only. `peaks` must have room for a number for each row.
#[kernel]
pub unsafe fn rolling(values: &[i32], validity: &[u32], window: usize, peaks: *mut i32) {
    let row = thread::index_1d() as usize;
    if row < values.len() {
        let rows =
            ((row + 1).saturating_sub(window)..row + 1).filter(|at| has_value(validity, *at));
        let peak = rows.map(|at| values[at]).fold(i32::MIN, i32::max);
        unsafe { *peaks.add(row) = peak };
    }
}
