//! Taking one number from every score divides every `exp` by the same amount, so the chances do not
//! change. If that number is the row's greatest, the largest `exp` is 1: nothing overflows, and the
//! sum cannot be 0. A fixed number would not do, since rows differ.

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
        let greatest = across_warp(score, f32::max);
        let weight = GpuFloat::exp(score - greatest);
        *chances.add(i) = weight / across_warp(weight, |a, b| a + b);
    }
}
