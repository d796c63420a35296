//! What a network does between its products. All but `softmax` are closures handed to `map`.

#[path = "common/map.rs"]
mod map;
#[path = "common/plan.rs"]
mod plan;
#[path = "common/quad.rs"]
mod quad;

use cuda_std::{GpuFloat, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};
use map::map;
use plan::Plan;

/// The lanes in a warp.
const WARP: usize = 32;
/// A standard deviation of no more than this share of the mean is only rounding error.
const ROUNDING: f32 = 1e-7;

/// Turns negative numbers into 0, and leaves the rest.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x` and `output`.
// ANCHOR: relu
#[kernel]
pub unsafe fn relu(x: *const f32, output: *mut f32, plan: Plan) {
    let rectify = |[x]: [f32; 1]| if x < 0.0 { 0.0 } else { x };
    unsafe { map([x], output, plan, rectify) }
}
// ANCHOR_END: relu

/// Passes a gradient back through `relu`, but only where its `result` was above zero.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe all three buffers.
// ANCHOR: back_through_relu
#[kernel]
pub unsafe fn back_through_relu(
    gradient: *const f32,
    result: *const f32,
    output: *mut f32,
    plan: Plan,
) {
    let pass_back = |[gradient, result]: [f32; 2]| if result > 0.0 { gradient } else { 0.0 };
    unsafe { map([gradient, result], output, plan, pass_back) }
}
// ANCHOR_END: back_through_relu

/// The logistic function, which squeezes each number to between 0 and 1.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x` and `output`.
#[kernel]
pub unsafe fn sigmoid(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| 1.0 / (1.0 + GpuFloat::exp(-x))) }
}

/// The hyperbolic tangent, which squeezes each number to between −1 and 1.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x` and `output`.
#[kernel]
pub unsafe fn tanh(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| GpuFloat::tanh(x)) }
}

/// One over a feature's standard deviation; or 1, where it has none beyond rounding.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe all three buffers.
// ANCHOR: inverse_spread
#[kernel]
pub unsafe fn inverse_spread(variance: *const f32, mean: *const f32, output: *mut f32, plan: Plan) {
    let inverse = |[variance, mean]: [f32; 2]| {
        let deviation = GpuFloat::sqrt(variance);
        if deviation > ROUNDING * GpuFloat::abs(mean) { 1.0 / deviation } else { 1.0 }
    };
    unsafe { map([variance, mean], output, plan, inverse) }
}
// ANCHOR_END: inverse_spread

// ANCHOR: across_warp
/// Combines the values of all 32 lanes, and gives each the result.
///
/// # Safety
/// All 32 lanes of the warp must make this call.
#[inline(always)]
unsafe fn across_warp(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for bits in [16, 8, 4, 2, 1] {
        let other = unsafe { shuffle_xor(ALL_LANES, value, bits) };
        value = combine(value, other);
    }
    value
}
// ANCHOR_END: across_warp

/// Turns each row of `width` logits into probabilities that add up to 1.
///
/// # Safety
/// Launch a warp for each row, in blocks of whole warps along x. `probabilities` must be as long as
/// `logits`.
// ANCHOR: softmax
#[kernel]
pub unsafe fn softmax(logits: &[f32], probabilities: *mut f32, width: u32) {
    // ANCHOR: softmax_row
    let block = thread::block_idx_x() as usize;
    let thread = thread::thread_idx_x() as usize;
    // With 32 threads for each row, this may be too large for the `u32` of `index_1d`.
    let i = block * thread::block_dim_x() as usize + thread;
    let width = width as usize;
    let row_start = i / WARP * width;
    let lane = i % WARP;
    // The guard: a spare warp's row lies past the end.
    let Some(row) = logits.get(row_start..row_start + width) else { return };
    // ANCHOR_END: softmax_row

    // ANCHOR: softmax_greatest
    // 1. Find the row's greatest logit. Taking it away keeps `exp` from overflowing.
    let mut lane_greatest = f32::NEG_INFINITY;
    for column in (lane..width).step_by(WARP) {
        lane_greatest = lane_greatest.max(row[column]);
    }
    let greatest = unsafe { across_warp(lane_greatest, f32::max) };
    // ANCHOR_END: softmax_greatest

    // ANCHOR: softmax_divide
    // 2. Add up the exponentials.
    let mut lane_total = 0.0;
    for column in (lane..width).step_by(WARP) {
        lane_total += GpuFloat::exp(row[column] - greatest);
    }
    let total = unsafe { across_warp(lane_total, |a, b| a + b) };

    // 3. Divide each by the total.
    for column in (lane..width).step_by(WARP) {
        let exponential = GpuFloat::exp(row[column] - greatest);
        unsafe { *probabilities.add(row_start + column) = exponential / total };
    }
    // ANCHOR_END: softmax_divide
}
// ANCHOR_END: softmax
