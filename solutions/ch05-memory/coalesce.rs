//! The same elements are read and written as before. All that changed is which thread takes which:
//! neighbouring threads now walk along a row, where the numbers are neighbours in memory too. On a
//! CPU you ask what one thread touches next; on a GPU, what the next thread touches now.

use cuda_std::{kernel, thread};

/// Multiplies each column of `input` by its scale.
///
/// # Safety
/// Launch along x only. `input` and `output` must each hold `rows * scales.len()` numbers.
#[kernel]
pub unsafe fn coalesce(input: &[f32], scales: &[f32], output: *mut f32, rows: usize) {
    let i = thread::index_1d() as usize;
    let columns = scales.len();
    if i < rows * columns {
        // From one thread to the next, it is the column that changes.
        let row = i / columns;
        let column = i % columns;

        let at = row * columns + column;
        unsafe { *output.add(at) = input[at] * scales[column] };
    }
}
