//! Work out C = A·B, where A has m rows of k numbers, B has k rows of n, and C has m rows of n. All
//! are stored row after row. An element of C is its row of A times its column of B, number by number,
//! added up. There is a thread for each element, with x along a row.
//!
//! `[[1, 2, 3], [4, 5, 6]]` times `[[1, 2], [3, 4], [5, 6]]` is `[[22, 28], [49, 64]]`.

use cuda_std::{kernel, thread};

/// Works out C = A·B, with a thread for each element of C.
///
/// # Safety
/// Launch a thread for each element of C, with x along a row. `c` must have room for `m * n`
/// numbers.
#[kernel]
pub unsafe fn naive(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;
    // TODO: work out this thread's element, if it has one.
}
