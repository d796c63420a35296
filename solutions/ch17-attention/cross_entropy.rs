//! Each lane keeps the greatest logit that it has met, and a total that is measured from that. When
//! the greatest rises, one multiplication brings the whole total to the new one, since
//! `exp(logit - old) * exp(old - new)` is `exp(logit - new)`.
//!
//! The lanes end with 32 totals, each measured from another greatest, so they cannot just be added.
//! The same correction brings each to the row's greatest first. A lane that had no logit brings a
//! total of 0.
//!
//! A softmax must go along its row again, to write each probability. A loss is one number, so here
//! the online softmax halves the reading.

use cuda_std::{GpuFloat, intrinsics, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The lanes in a warp.
const LANES: usize = 32;

/// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
#[inline(always)]
fn exp(x: f32) -> f32 {
    unsafe { intrinsics::fast_expf(x) }
}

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

/// Writes the cross-entropy of each row of `width` logits.
///
/// # Safety
/// Launch a warp for each target, along x. `losses` must be as long as `targets`.
#[kernel]
pub unsafe fn cross_entropy(logits: &[f32], targets: &[u32], width: usize, losses: *mut f32) {
    let row = thread::index_1d() as usize / LANES;
    let lane = thread::index_1d() as usize % LANES;
    if row >= targets.len() {
        return;
    }
    let start = row * width;

    // `own_total` is always the sum of exp(logit − `own_greatest`), over this lane's logits so far.
    let mut own_greatest = f32::MIN;
    let mut own_total = 0.0;
    for column in (lane..width).step_by(LANES) {
        let logit = logits[start + column];
        let raised = own_greatest.max(logit);
        let correction = exp(own_greatest - raised);
        own_total = own_total * correction + exp(logit - raised);
        own_greatest = raised;
    }

    // Bring every lane's total to the row's greatest, and add them up.
    let greatest = unsafe { across_warp(own_greatest, f32::max) };
    let corrected = own_total * exp(own_greatest - greatest);
    let total = unsafe { across_warp(corrected, |a, b| a + b) };

    if lane == 0 {
        let of_target = logits[start + targets[row] as usize];
        unsafe { *losses.add(row) = greatest - of_target + GpuFloat::ln(total) };
    }
}
