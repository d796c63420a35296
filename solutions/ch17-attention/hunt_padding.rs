//! While every score so far was masked, the greatest was still −∞, and −∞ less −∞ is NaN. That got
//! into the total and the accumulator, and no later correction could get it out, since even 0 times
//! NaN is NaN. So a row was spoilt if only its *first* tile was all padding. Starting from
//! `f32::MIN`, the lowest finite number, cures it: −∞ less that is −∞, whose `exp` is the 0 that a
//! masked key should weigh.
//!
//! A row that is all masked then ends with a total of 0, and 0 / 0 was the second NaN. Any other
//! row's total is at least 1.
//!
//! To turn NaNs into zeros at the end would hide both bugs, and wipe out rows that have an answer.
//! To mask with a very low finite score would give a row of padding the mean of the values.

use cuda_std::{intrinsics, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle, shuffle_xor};

/// The lanes in a warp, the scores in a tile, and the numbers in a value.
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

/// Blends the values by the softmax of each row of scores. A row that is all masked gets zeros.
///
/// # Safety
/// Launch a warp for each row, along x. `output` must have room for `LANES` numbers for each row.
#[kernel]
pub unsafe fn hunt_padding(scores: &[f32], values: &[f32], output: *mut f32) {
    let keys = values.len() / LANES;
    let row = thread::index_1d() as usize / LANES;
    let lane = thread::index_1d() as usize % LANES;
    if row * keys >= scores.len() {
        return;
    }

    let mut greatest = f32::MIN;
    let mut total = 0.0;
    let mut accumulator = 0.0;
    for first_key in (0..keys).step_by(LANES) {
        // Each lane has one score of the tile. Past the end of the row it is masked.
        let count = LANES.min(keys - first_key);
        let mut score = f32::NEG_INFINITY;
        if lane < count {
            score = scores[row * keys + first_key + lane];
        }

        // One correction serves the whole tile.
        let raised = greatest.max(unsafe { across_warp(score, f32::max) });
        let correction = exp(greatest - raised);
        let own_weight = exp(score - raised);
        greatest = raised;
        total = total * correction + unsafe { across_warp(own_weight, |a, b| a + b) };
        accumulator *= correction;

        // Each lane adds up one column of the values.
        for key in 0..count {
            let weight = unsafe { shuffle(ALL_LANES, own_weight, key as u32) };
            accumulator += weight * values[(first_key + key) * LANES + lane];
        }
    }
    let result = if total == 0.0 { 0.0 } else { accumulator / total };
    unsafe { *output.add(row * LANES + lane) = result };
}
