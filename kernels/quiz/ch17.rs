//! Kernels for chapter 17's quiz, and for its page on `exp`. Some are wrong on purpose.

use cuda_std::{GpuFloat, intrinsics, kernel};

/// e to the power of `x`, as closely as an `f32` allows.
///
/// # Safety
/// Launch one thread. `power` must have room for one number.
#[kernel]
pub unsafe fn careful(x: f32, power: *mut f32) {
    unsafe { *power = GpuFloat::exp(x) };
}

/// The same, by the hardware's own approximation.
///
/// # Safety
/// As for `careful`.
#[kernel]
pub unsafe fn fast(x: f32, power: *mut f32) {
    unsafe { *power = intrinsics::fast_expf(x) };
}

/// An online softmax's total, with no correction.
///
/// # Safety
/// Launch one thread. `output` must have room for one number.
// ANCHOR: forgetful
#[kernel]
pub unsafe fn forgetful(scores: &[f32], output: *mut f32) {
    let mut greatest = f32::MIN;
    let mut total = 0.0;
    for i in 0..scores.len() {
        greatest = greatest.max(scores[i]);
        total += GpuFloat::exp(scores[i] - greatest);
    }
    unsafe { *output = total };
}
// ANCHOR_END: forgetful

/// One query's output, with a score of 0 for each key that it should not see.
///
/// # Safety
/// As for `forgetful`.
// ANCHOR: zero_mask
#[kernel]
pub unsafe fn zero_mask(scores: &[f32], values: &[f32], visible: usize, output: *mut f32) {
    let mut total = 0.0;
    let mut accumulator = 0.0;
    for key in 0..scores.len() {
        let score = if key < visible { scores[key] } else { 0.0 };
        let weight = GpuFloat::exp(score);
        total += weight;
        accumulator += weight * values[key];
    }
    unsafe { *output = accumulator / total };
}
// ANCHOR_END: zero_mask
