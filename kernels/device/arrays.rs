//! The array library's element-wise kernels. Nearly all are a closure handed to `map`.

#[path = "common/map.rs"]
mod map;
#[path = "common/plan.rs"]
mod plan;
#[path = "common/quad.rs"]
mod quad;

use cuda_std::{GpuFloat, kernel, thread};
use map::map;
use plan::Plan;

// ANCHOR: add
/// `a + b`, element by element.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `a` and `b`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn add(a: *const f32, b: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([a, b], output, plan, |[a, b]| a + b) }
}
// ANCHOR_END: add

// ANCHOR: three_steps
/// The whole chain, for one number. The results in between stay in a register.
#[inline(always)]
fn three_steps(x: f32) -> f32 {
    let scaled = 5.0 * x;
    let squared = scaled * scaled;
    squared + squared
}
// ANCHOR_END: three_steps

// ANCHOR: chain_plain
/// `three_steps` of each number in a list.
///
/// # Safety
/// Launch along x only, with a thread for each number. `output` must be as long as `input`.
#[kernel]
pub unsafe fn chain_plain(input: &[f32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        unsafe { *output.add(i) = three_steps(input[i]) };
    }
}
// ANCHOR_END: chain_plain

// ANCHOR: chain
/// `three_steps` of each element.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn chain(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| three_steps(x)) }
}
// ANCHOR_END: chain

/// `a - b`, element by element.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `a` and `b`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn subtract(a: *const f32, b: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([a, b], output, plan, |[a, b]| a - b) }
}

/// `a * b`, element by element.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `a` and `b`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn multiply(a: *const f32, b: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([a, b], output, plan, |[a, b]| a * b) }
}

/// `a / b`, element by element.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `a` and `b`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn divide(a: *const f32, b: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([a, b], output, plan, |[a, b]| a / b) }
}

/// `x + number`, where the number is the plan's first constant.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn add_number(x: *const f32, output: *mut f32, plan: Plan) {
    let number = plan.constants[0];
    unsafe { map([x], output, plan, |[x]| x + number) }
}

/// `x - number`, where the number is the plan's first constant.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn subtract_number(x: *const f32, output: *mut f32, plan: Plan) {
    let number = plan.constants[0];
    unsafe { map([x], output, plan, |[x]| x - number) }
}

/// `x * number`, where the number is the plan's first constant.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn multiply_number(x: *const f32, output: *mut f32, plan: Plan) {
    let number = plan.constants[0];
    unsafe { map([x], output, plan, |[x]| x * number) }
}

/// `x / number`, where the number is the plan's first constant.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn divide_number(x: *const f32, output: *mut f32, plan: Plan) {
    let number = plan.constants[0];
    unsafe { map([x], output, plan, |[x]| x / number) }
}

/// A contiguous copy of `x`.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn copy(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| x) }
}

/// The square root of each element.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe `x`,
/// and `output` must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[kernel]
pub unsafe fn square_root(x: *const f32, output: *mut f32, plan: Plan) {
    unsafe { map([x], output, plan, |[x]| GpuFloat::sqrt(x)) }
}

/// Writes `start`, `start + step` and so on.
///
/// # Safety
/// Launch along x only, with a thread for each number. `output` must have room for `len` numbers.
#[kernel]
pub unsafe fn ramp(start: f32, step: f32, output: *mut f32, len: u32) {
    let i = thread::index_1d();
    if i < len {
        unsafe { *output.add(i as usize) = start + step * i as f32 };
    }
}
