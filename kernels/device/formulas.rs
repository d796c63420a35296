//! New columns of numbers from old.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;

use cells::Cells;
use cuda_std::{kernel, thread};
use rows::{map_rows, own_row, write_cell};

// ANCHOR: udf
/// Miles an hour, from miles and minutes.
///
/// # Safety
/// Launch a thread for each row, in blocks of whole warps. The inputs must be live columns of numbers,
/// of one length. `values` and `validity` must have room for a number and a bit for each row.
#[kernel]
pub unsafe fn speed(distance: Cells, air_time: Cells, values: *mut u64, validity: *mut u32) {
    let mph = |numbers: [f64; 2]| {
        let miles = numbers[0];
        let minutes = numbers[1];
        miles / minutes * 60.0
    };
    unsafe { map_rows([distance, air_time], (values, validity), mph) }
}
// ANCHOR_END: udf

// ANCHOR: raw
/// Leaving early is no wait at all. This knows nothing of columns: it is a kernel as in chapter 3.
///
/// # Safety
/// Launch a thread for each delay. `waits` must be as long as `delays`.
#[kernel]
pub unsafe fn at_least_zero(delays: &[i64], waits: *mut i64) {
    let i = thread::index_1d() as usize;
    if i < delays.len() {
        unsafe { *waits.add(i) = delays[i].max(0) };
    }
}
// ANCHOR_END: raw

// ANCHOR: window_mean
/// The mean of `row` and the `window - 1` before it, or `None` unless all of those have values.
#[inline(always)]
fn window_mean(column: &Cells, row: u32, window: u32) -> Option<f64> {
    let end = row + 1;
    if end < window {
        // The window would start before row 0.
        return None;
    }
    let first = end - window;
    if column.validity != 0 {
        for at in first..end {
            if !column.is_valid(at) {
                return None;
            }
        }
    }
    // This loop has no way out, so the compiler can start several loads at once.
    let mut sum = 0.0;
    for at in first..end {
        sum += column.number(at);
    }
    Some(sum / f64::from(window))
}
// ANCHOR_END: window_mean

// ANCHOR: rolling
/// The mean of each row and the `window - 1` before it. It is null unless all of those have values.
///
/// # Safety
/// Launch a thread for each row, in blocks of whole warps. `column` must be a live column of numbers.
/// `values` and `validity` must have room for a number and a bit for each row.
#[kernel]
pub unsafe fn rolling_mean(column: Cells, window: u32, values: *mut u64, validity: *mut u32) {
    let mut cell = None;
    if let Some(row) = own_row(column.len) {
        let mean = window_mean(&column, row, window);
        cell = mean.map(f64::to_bits);
    }
    unsafe { write_cell((values, validity), column.len, cell) }
}
// ANCHOR_END: rolling
