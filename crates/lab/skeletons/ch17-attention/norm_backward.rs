//! An RMS norm made `y = x * scale * gain`, and kept each row's scale in `scales`. Given `dy`, the
//! gradient of the loss by each `y`, work out the gradients by `x` and by the gains, in one kernel:
//!
//! ```text
//! normal   = x * scale
//! d_normal = dy * gain
//! dx       = scale * (d_normal - normal * the mean, along the row, of d_normal * normal)
//! d_gain   = the sum, down the column, of dy * normal
//! ```
//!
//! A warp takes `ROWS` rows, and the last may have fewer. A row is as long as `gain`, which has
//! from 1 to 128 numbers. Read each `x` and each `dy` once, and each gain at most once a row.
//! `d_gain` starts as zeros, and every warp has something to add to it: make at most one atomic a
//! column for each warp.
//!
//! The row `[1, 7]` has a scale of 0.2. With gains of `[10, 1]` and a `dy` of `[1, 0]`, the mean is
//! 1 and `dx` is `[1.96, -0.28]`. The row adds `[0.2, 0]` to `d_gain`.

use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The lanes in a warp.
const LANES: usize = 32;
/// The most columns that one lane has.
const TURNS: usize = 128 / LANES;
/// The rows that one warp takes.
const ROWS: usize = 8;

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

/// Writes the gradient by each input of an RMS norm, and adds up that by each gain.
///
/// # Safety
/// Launch a warp for each `ROWS` rows, along x. `dx` must be as long as `x`.
#[kernel]
pub unsafe fn norm_backward(
    x: &[f32],
    scales: &[f32],
    gain: &[f32],
    dy: &[f32],
    dx: *mut f32,
    d_gain: &[AtomicF32],
) {
    let width = gain.len();
    let lane = thread::index_1d() as usize % LANES;
    let first_row = thread::index_1d() as usize / LANES * ROWS;
    if first_row >= scales.len() {
        return;
    }
    let end_row = scales.len().min(first_row + ROWS);

    // TODO: write `dx` for each of these rows, and then add their share to `d_gain`.
}
