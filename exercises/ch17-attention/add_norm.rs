//! Between any two layers, a transformer adds the last layer's `change` to its `residual`, and
//! gives the next layer the RMS norm of the sum. Do both in one kernel, with a warp for each row:
//!
//! - Add each number of `change` to its place in `residual`, which keeps the sum.
//! - The row's *scale* is `1 / sqrt(mean of the sums' squares + EPSILON)`.
//! - Each number of `output` is its sum, times the scale, times its column's `gain`.
//!
//! Read each number of `residual` and `change` once, and each gain once a row. Read back nothing
//! that you have written. A row is as long as `gain`, which has from 1 to 1,024 numbers.
//!
//! A residual of `[1, 3]` with a change of `[0, 4]` becomes `[1, 7]`. The mean square is 25, so
//! with gains of `[10, 1]` the output is `[2, 1.4]`.

use cuda_std::{GpuFloat, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The lanes in a warp.
const LANES: usize = 32;
/// The most columns that one lane has.
const TURNS: usize = 1024 / LANES;
/// It keeps a row of zeros from being divided by 0.
const EPSILON: f32 = 1e-5;

/// Gives each lane the sum of the values of all 32.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn warp_sum(mut value: f32) -> f32 {
    for bit in [16, 8, 4, 2, 1] {
        value += unsafe { shuffle_xor(ALL_LANES, value, bit) };
    }
    value
}

/// Adds `change` to `residual`, and writes the RMS norm of each row of the result.
///
/// # Safety
/// Launch a warp for each row, along x. `residual` and `output` must be as long as `change`.
#[kernel]
pub unsafe fn add_norm(residual: *mut f32, change: &[f32], gain: &[f32], output: *mut f32) {
    let width = gain.len();
    let row = thread::index_1d() as usize / LANES;
    let lane = thread::index_1d() as usize % LANES;
    let start = row * width;
    if start >= change.len() {
        return;
    }

    // TODO: add, and give `own_squares` the squares of this lane's sums.
    let own_squares = 0.0;

    let mean_square = unsafe { warp_sum(own_squares) } / width as f32;

    // TODO: find the row's scale, and write the output.
}
