//! What a text encoder such as BERT needs besides products: GELU, powers and layer normalisation.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/map.rs"]
mod map;
#[path = "common/plan.rs"]
mod plan;
#[path = "common/quad.rs"]
mod quad;

use core::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};
use cuda_std::{GpuFloat, intrinsics, kernel, thread};
use groups::across_group;
use map::map;
use plan::Plan;

/// The error function.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x` and `output`.
#[kernel]
pub unsafe fn error_function(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| intrinsics::erff(x)) }
}

/// GELU, a smooth ReLU: x times the probability that a standard normal number is less than x.
///
/// # Safety
/// As for `error_function`.
#[kernel]
pub unsafe fn gelu(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| 0.5 * x * (1.0 + intrinsics::erff(x * FRAC_1_SQRT_2))) }
}

/// The usual approximation to GELU, with a hyperbolic tangent.
///
/// # Safety
/// As for `error_function`.
#[kernel]
pub unsafe fn gelu_by_tanh(x: *const f32, output: *mut f32, plan: Plan) {
    /// The square root of 2/π.
    const SCALE: f32 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2;
    const CUBIC: f32 = 0.044715;
    let approximate = |[x]: [f32; 1]| {
        let inner = SCALE * (x + CUBIC * x * x * x);
        0.5 * x * (1.0 + GpuFloat::tanh(inner))
    };
    unsafe { map([x], output, plan, approximate) }
}

/// Each base to the power of its exponent.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe all three buffers.
#[kernel]
pub unsafe fn power(base: *const f32, exponent: *const f32, output: *mut f32, plan: Plan) {
    // Nearly every power in a model is a square, and the general routine is long.
    let raise = |[base, exponent]: [f32; 2]| {
        if exponent == 2.0 { base * base } else { GpuFloat::powf(base, exponent) }
    };
    unsafe { map([base, exponent], output, plan, raise) }
}

/// Gives each row of `width` numbers a mean of 0 and a variance of 1.
///
/// # Safety
/// Launch a block for each row along x, whose threads are a power of two from 32 up. Both buffers must
/// hold that many rows.
#[kernel]
pub unsafe fn normalise_rows(x: *const f32, output: *mut f32, width: u32, epsilon: f32) {
    let threads = thread::block_dim_x();
    let row_start = thread::block_idx_x() as usize * width as usize;
    let own_columns = || (thread::thread_idx_x()..width).step_by(threads as usize);
    let load = |column: u32| unsafe { *x.add(row_start + column as usize) };
    let mean_of =
        |own_sum: f32| unsafe { across_group(own_sum, threads, |a, b| a + b) } / width as f32;

    let mut own_sum = 0.0;
    for column in own_columns() {
        own_sum += load(column);
    }
    let mean = mean_of(own_sum);

    let mut own_squares = 0.0;
    for column in own_columns() {
        let gap = load(column) - mean;
        own_squares += gap * gap;
    }
    let deviation = GpuFloat::sqrt(mean_of(own_squares) + epsilon);

    for column in own_columns() {
        unsafe { *output.add(row_start + column as usize) = (load(column) - mean) / deviation };
    }
}
