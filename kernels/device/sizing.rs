//! Chapter 4's kernels of one dimension.

use cuda_std::{GpuFloat, kernel, thread};

// ANCHOR: strided
/// Doubles any number of numbers, with any number of threads.
///
/// # Safety
/// Launch along x only. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn double_strided(input: &[f32], output: *mut f32) {
    // The stride is the number of threads in the whole grid.
    let stride = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    let mut i = thread::index_1d() as usize;
    while i < input.len() {
        unsafe { *output.add(i) = 2.0 * input[i] };
        i += stride;
    }
}
// ANCHOR_END: strided

// ANCHOR: churn
/// Arithmetic and next to no memory: thread `i` does `turns[i]` multiply-adds.
///
/// # Safety
/// Launch along x only. `output` must have room for `turns.len()` numbers.
#[kernel]
pub unsafe fn churn(turns: &[u32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < turns.len() {
        let mut x = 0.0f32;
        for _ in 0..turns[i] {
            // The numbers mean nothing: this is only to keep the thread busy.
            x = GpuFloat::mul_add(x, 0.9999, 1.0);
        }
        unsafe { *output.add(i) = x };
    }
}
// ANCHOR_END: churn
