//! Kernels for chapter 16's quiz. Some are wrong on purpose.

use cuda_std::{kernel, thread};

/// Adds each entry's value to its row's total, with no atomic.
///
/// # Safety
/// Launch a thread for each entry, along x. `y` must have a zero for each row.
// ANCHOR: plain_add
#[kernel]
pub unsafe fn plain_add(rows: &[u32], values: &[f32], y: *mut f32) {
    let entry = thread::index_1d() as usize;
    if entry < values.len() {
        let row = rows[entry] as usize;
        unsafe { *y.add(row) += values[entry] };
    }
}
// ANCHOR_END: plain_add
