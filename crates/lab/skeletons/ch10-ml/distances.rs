//! Write the squared distance from `query` to each of `n` points: the sum, over the features, of
//! the squared differences.
//!
//! `points` holds feature 0 of every point, then feature 1 of every point, and so on. So one
//! `feature` of point `i` is `points[feature * n + i]`. Each thread does one point.
//!
//! For the query `[0, 0]` and the points (3, 4) and (1, 0), `points` is `[3, 1, 4, 0]` and the
//! result is `[25, 1]`.

use cuda_std::{kernel, thread};

/// Writes the squared distance from `query` to each point, with a thread for each.
///
/// # Safety
/// Launch along x only. `output` must have room for `n` numbers.
#[kernel]
pub unsafe fn distances(query: &[f32], points: &[f32], output: *mut f32, n: usize) {
    let i = thread::index_1d() as usize;
    // TODO: write the squared distance to point `i`, if there is such a point.
}
