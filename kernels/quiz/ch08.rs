//! Kernels for chapter 8's quiz.

use cuda_std::{kernel, thread};

// ANCHOR: copy_view
/// Copies a view of `input`, whose strides are `[down, across]`, to `output`.
///
/// # Safety
/// Launch one block, with x for the view's columns and y for its rows. `output` must have room
/// for a number from each thread.
#[kernel]
pub unsafe fn copy_view(input: &[u32], output: *mut u32, start: u32, down: u32, across: u32) {
    let column = thread::thread_idx_x();
    let row = thread::thread_idx_y();
    let columns = thread::block_dim_x();
    let from = start + row * down + column * across;
    let to = row * columns + column;
    unsafe { *output.add(to as usize) = input[from as usize] };
}
// ANCHOR_END: copy_view

// ANCHOR: add_turned
/// Adds a square matrix's transpose to it, in place.
///
/// # Safety
/// Launch one square block, with a number in `a` for each thread. Is that enough?
#[kernel]
pub unsafe fn add_turned(a: *mut f32) {
    let column = thread::thread_idx_x() as usize;
    let row = thread::thread_idx_y() as usize;
    let side = thread::block_dim_x() as usize;
    unsafe { *a.add(row * side + column) += *a.add(column * side + row) };
}
// ANCHOR_END: add_turned
