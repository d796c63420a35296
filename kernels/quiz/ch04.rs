//! Kernels for chapter 4's quiz.

use cuda_std::{kernel, thread};

/// Each thread of a grid-stride loop writes its own index in the elements that it visits.
///
/// # Safety
/// Launch along x only. `output` must have room for `len` numbers.
// ANCHOR: sign
#[kernel]
pub unsafe fn sign(output: *mut u32, len: usize) {
    let own_index = thread::index_1d();
    let stride = thread::grid_dim_x() as usize * thread::block_dim_x() as usize;
    let mut i = own_index as usize;
    while i < len {
        unsafe { *output.add(i) = own_index };
        i += stride;
    }
}
// ANCHOR_END: sign

/// Marks the first 48 elements of every 96.
///
/// # Safety
/// Launch along x only. `marks` must have room for one number a thread.
// ANCHOR: runs
#[kernel]
pub unsafe fn mark_runs(marks: *mut u32) {
    let i = thread::index_1d() as usize;
    if i % 96 < 48 {
        unsafe { *marks.add(i) = 1 };
    }
}
// ANCHOR_END: runs
