//! A language model gives every token that might come next a score, called a *logit*. Its loss on a
//! row of logits is the *cross-entropy*: `ln(sum of exp(logit))`, less the logit of the token that
//! did come next, which `targets` names. Write each row's loss. A warp takes each row.
//!
//! As given, the kernel is right, and goes along its row twice. In training, the logits are often
//! the largest array on the device. Read each only once, but for the target's, which you may read
//! again.
//!
//! A row may have 1 logit, or 50,000, which are too many to keep. Logits are finite, but may be
//! thousands above or below 0, and a row's greatest may come anywhere in it.
//!
//! The row `[1000, 1000, 0]` with the target 1 has a loss of `ln(2)`, or 0.693. With the target 2
//! it has 1000.693.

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

    // TODO: find the greatest and the total in one loop.
    let mut own_greatest = f32::MIN;
    for column in (lane..width).step_by(LANES) {
        own_greatest = own_greatest.max(logits[start + column]);
    }
    let greatest = unsafe { across_warp(own_greatest, f32::max) };

    let mut own_total = 0.0;
    for column in (lane..width).step_by(LANES) {
        own_total += exp(logits[start + column] - greatest);
    }
    let total = unsafe { across_warp(own_total, |a, b| a + b) };

    if lane == 0 {
        let of_target = logits[start + targets[row] as usize];
        unsafe { *losses.add(row) = greatest - of_target + GpuFloat::ln(total) };
    }
}
