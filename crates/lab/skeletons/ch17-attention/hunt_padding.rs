//! This is the second half of attention. A warp takes a row of `scores`, a tile of 32 at a time,
//! and writes the `values`, each times the softmax of its score, added up. A value has 32 numbers.
//! A masked score is −∞, and any other is finite, though it may be far from 0.
//!
//! The kernel worked until it was given a batch of prompts, with padding in front of the shorter
//! ones. The padding is masked, and a token that is padding itself sees no key at all: its output
//! should be zeros. But NaNs come out, and not only in those rows. There are two bugs. Run the
//! check, and mend them one at a time.
//!
//! With values that start with 2, 4 and 8, the scores `[-∞, 5, 5]` give an output that starts with
//! 6, and `[-∞, -∞, -∞]` give one that starts with 0.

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

    // TODO: two different steps can make a NaN.
    let mut greatest = f32::NEG_INFINITY;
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
    let result = accumulator / total;
    unsafe { *output.add(row * LANES + lane) = result };
}
