//! Softmax turns a row of scores into chances: each is `exp(score)`, over the row's sum of those.
//! Here each row has 32 scores, and each lane of a warp has one.
//!
//! As given it works for small scores, and gives NaN for large ones, since `exp(89)` is too much
//! for an `f32`. Make it right for any scores.
//!
//! A row that starts `[1000, 1000]`, and has only zeros after that, should start `[0.5, 0.5]`.

use cuda_std::{GpuFloat, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// Combines the values of all 32 lanes, and gives each the result.
#[inline(always)]
unsafe fn across_warp(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for bits in [16, 8, 4, 2, 1] {
        value = combine(value, unsafe { shuffle_xor(ALL_LANES, value, bits) });
    }
    value
}

/// # Safety
/// Launch whole warps, along x only. `chances` must be as long as `scores`, a multiple of 32.
#[kernel]
pub unsafe fn softmax(scores: &[f32], chances: *mut f32) {
    let i = thread::index_1d() as usize;
    let Some(&score) = scores.get(i) else { return };
    unsafe {
        // TODO: keep `exp` from overflowing.
        let weight = GpuFloat::exp(score);
        *chances.add(i) = weight / across_warp(weight, |a, b| a + b);
    }
}
