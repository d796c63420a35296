//! A sparse matrix times a vector, y = A·x, with the work shared out in five ways.

#[path = "common/merge_path.rs"]
mod merge_path;

use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_down};
use merge_path::rows_finished;

/// The lanes in a warp.
const WARP: usize = 32;

// ANCHOR: thread_an_entry
/// For a matrix in COO form. Each thread adds one product to its row's total.
///
/// # Safety
/// Launch a thread for each entry, along x. `y` must start as zeros.
#[kernel]
pub unsafe fn thread_an_entry(
    rows: &[u32],
    columns: &[u32],
    values: &[f32],
    x: &[f32],
    y: &[AtomicF32],
) {
    let entry = thread::index_1d() as usize;
    if entry < values.len() {
        let row = rows[entry] as usize;
        let column = columns[entry] as usize;
        y[row].fetch_add(values[entry] * x[column], Relaxed);
    }
}
// ANCHOR_END: thread_an_entry

// ANCHOR: thread_a_row
/// For a matrix in CSR form. Each thread adds up one row.
///
/// # Safety
/// Launch a thread for each row, along x. `y` must have room for a number for each row.
#[kernel]
pub unsafe fn thread_a_row(
    offsets: &[u32],
    columns: &[u32],
    values: &[f32],
    x: &[f32],
    y: *mut f32,
) {
    let row = thread::index_1d() as usize;
    let rows = offsets.len() - 1;
    if row >= rows {
        return;
    }
    let start = offsets[row] as usize;
    let end = offsets[row + 1] as usize;
    let mut sum = 0.0;
    for entry in start..end {
        let column = columns[entry] as usize;
        sum += values[entry] * x[column];
    }
    unsafe { *y.add(row) = sum };
}
// ANCHOR_END: thread_a_row

// ANCHOR: ell
/// For a matrix in ELL form: every row's first entry, then every row's second, and so on. A row that
/// has run out is padded with a column that does not exist.
///
/// # Safety
/// Launch a thread for each row, along x. `y` must have room for `rows` numbers.
#[kernel]
pub unsafe fn ell(columns: &[u32], values: &[f32], x: &[f32], y: *mut f32, rows: usize) {
    let row = thread::index_1d() as usize;
    if row >= rows {
        return;
    }
    let mut sum = 0.0;
    // Neighbouring threads read neighbouring entries, on every turn.
    for entry in (row..values.len()).step_by(rows) {
        let column = columns[entry] as usize;
        if column < x.len() {
            sum += values[entry] * x[column];
        }
    }
    unsafe { *y.add(row) = sum };
}
// ANCHOR_END: ell

// ANCHOR: warp_a_row
/// For a matrix in CSR form. The 32 lanes of a warp take a row's entries in turn.
///
/// # Safety
/// Launch a warp for each row, in blocks of whole warps along x. `y` must have room for a number for
/// each row.
#[kernel]
pub unsafe fn warp_a_row(offsets: &[u32], columns: &[u32], values: &[f32], x: &[f32], y: *mut f32) {
    let i = thread::index_1d() as usize;
    let row = i / WARP;
    let lane = i % WARP;
    let rows = offsets.len() - 1;
    // A whole warp leaves, or none of it, so every lane that stays comes to the shuffles.
    if row >= rows {
        return;
    }
    let start = offsets[row] as usize;
    let end = offsets[row + 1] as usize;
    let mut sum = 0.0;
    for entry in (start + lane..end).step_by(WARP) {
        let column = columns[entry] as usize;
        sum += values[entry] * x[column];
    }
    // Gather the 32 sums in lane 0.
    for distance in [16, 8, 4, 2, 1] {
        sum += unsafe { shuffle_down(ALL_LANES, sum, distance) };
    }
    if lane == 0 {
        unsafe { *y.add(row) = sum };
    }
}
// ANCHOR_END: warp_a_row

// ANCHOR: equal_shares
/// For a matrix in CSR form. Each thread takes `share` steps of the merge path.
///
/// # Safety
/// Launch a thread for each share, along x. `y` must start as zeros.
#[kernel]
pub unsafe fn equal_shares(
    offsets: &[u32],
    columns: &[u32],
    values: &[f32],
    x: &[f32],
    y: &[AtomicF32],
    share: usize,
) {
    // ANCHOR: find_start
    // 1. Find where this thread's steps start.
    let rows = offsets.len() - 1;
    let steps = rows + values.len();
    let first_step = thread::index_1d() as usize * share;
    if first_step >= steps {
        return;
    }
    let own_steps = share.min(steps - first_step);
    let mut row = rows_finished(offsets, first_step);
    let mut entry = first_step - row;
    // ANCHOR_END: find_start

    // ANCHOR: walk
    // 2. Walk. A step takes the row's next entry or, if there is none, finishes the row.
    let mut sum = 0.0;
    for _ in 0..own_steps {
        let row_end = offsets[row + 1] as usize;
        if entry < row_end {
            let column = columns[entry] as usize;
            sum += values[entry] * x[column];
            entry += 1;
        } else {
            // Other threads may have the row's earlier entries, so add, and do not store.
            y[row].fetch_add(sum, Relaxed);
            sum = 0.0;
            row += 1;
        }
    }

    // 3. Hand in the carry: this thread's part of a row that a later thread finishes.
    if row < rows {
        y[row].fetch_add(sum, Relaxed);
    }
    // ANCHOR_END: walk
}
// ANCHOR_END: equal_shares
