//! Softmax turns a row of scores into probabilities: each is `exp(score)`, over the row's sum of
//! those. Here each row has 32 scores, and each lane of a warp has one.
//!
//! As given it works for small scores, and gives NaN for large ones, since `exp(89)` is too much
//! for an `f32`. Make it right for any scores.
//!
//! A row that starts `[1000, 1000]`, and has only zeros after that, should start `[0.5, 0.5]`.

use cuda_std::{GpuFloat, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// Combines the values of all 32 lanes, two at a time, and gives each lane the result.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn across_warp(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for bit in [16, 8, 4, 2, 1] {
        let theirs = unsafe { shuffle_xor(ALL_LANES, value, bit) };
        value = combine(value, theirs);
    }
    value
}

/// Turns each row of 32 scores into probabilities, with a warp for each row.
///
/// # Safety
/// Launch whole warps, along x only. `probabilities` must be as long as `scores`, a multiple of 32.
#[kernel]
pub unsafe fn softmax(scores: &[f32], probabilities: *mut f32) {
    let i = thread::index_1d() as usize;
    // Rows are whole, so either all of a warp's lanes leave here, or none.
    if i >= scores.len() {
        return;
    }
    let score = scores[i];

    // TODO: keep `exp` from overflowing.
    let weight = GpuFloat::exp(score);
    let total = unsafe { across_warp(weight, |a, b| a + b) };
    unsafe { *probabilities.add(i) = weight / total };
}
