//! Moving a tensor's numbers about: by a list of indices, into a larger tensor, or by a condition.

use cuda_std::{kernel, thread};

// ANCHOR: gather
/// Sees `x` as `[outer][side][inner]`, and takes from its middle axis the places that `indices` lists.
///
/// # Safety
/// Launch a thread for each of the `len` outputs, along x. `output` must have room for them.
#[kernel]
pub unsafe fn gather(
    x: &[f32],
    indices: &[u32],
    output: *mut f32,
    side: u32,
    inner: u32,
    len: u32,
) {
    let i = thread::index_1d();
    if i < len {
        let count = indices.len() as u32;
        let outer = i / inner / count;
        let index = indices[(i / inner % count) as usize];
        let source = (outer * side + index) * inner + i % inner;
        unsafe { *output.add(i as usize) = x[source as usize] };
    }
}
// ANCHOR_END: gather

/// Copies rows of `width` numbers into longer rows, of `pitch`, from column `left` on.
///
/// # Safety
/// Launch a thread for each number of `x`, along x. `output` must have room for as many rows.
#[kernel]
pub unsafe fn place(x: &[f32], output: *mut f32, width: u32, pitch: u32, left: u32) {
    let i = thread::index_1d();
    if let Some(number) = x.get(i as usize) {
        let target = i / width * pitch + left + i % width;
        unsafe { *output.add(target as usize) = *number };
    }
}

/// Takes each number from `if_true`, or from `if_false` where the condition is 0.
///
/// # Safety
/// Launch a thread for each condition, along x. `output` must have room for that many.
#[kernel]
pub unsafe fn choose(conditions: &[f32], if_true: &[f32], if_false: &[f32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < conditions.len() {
        let chosen = if conditions[i] != 0.0 { if_true[i] } else { if_false[i] };
        unsafe { *output.add(i) = chosen };
    }
}
