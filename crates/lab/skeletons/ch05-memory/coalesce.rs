//! A matrix is stored row after row. Multiply each of its columns by that column's scale. There is a
//! thread for each element, along x.
//!
//! As given, the kernel is right, but each of its loads touches up to 32 sectors. Get that down to 4,
//! or a little more where a warp starts partway through a sector.
//!
//! `[[1, 2], [3, 4]]` with the scales `[10, 100]` becomes `[[10, 200], [30, 400]]`.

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
        // TODO: which elements do threads 0, 1 and 2 take?
        let row = i % rows;
        let column = i / rows;

        let at = row * columns + column;
        unsafe { *output.add(at) = input[at] * scales[column] };
    }
}
