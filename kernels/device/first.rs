//! Chapter 3's kernels.

// ANCHOR: imports
use cuda_std::{kernel, thread};
// ANCHOR_END: imports

// ANCHOR: one_thread
/// The CPU's loop, moved to the GPU as it is.
///
/// # Safety
/// Launch one thread. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn double_in_one_thread(input: &[f32], output: *mut f32) {
    for i in 0..input.len() {
        unsafe { *output.add(i) = 2.0 * input[i] };
    }
}
// ANCHOR_END: one_thread

// ANCHOR: one_block
/// The loop is gone: each thread does one turn of it.
///
/// # Safety
/// Launch one block of `input.len()` threads. `output` must have room for as many numbers.
#[kernel]
pub unsafe fn double_in_one_block(input: &[f32], output: *mut f32) {
    let i = thread::thread_idx_x() as usize;
    unsafe { *output.add(i) = 2.0 * input[i] };
}
// ANCHOR_END: one_block

// ANCHOR: double
/// Doubles any number of numbers, one a thread.
///
/// # Safety
/// Launch along x only. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn double(input: &[f32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        unsafe { *output.add(i) = 2.0 * input[i] };
    }
}
// ANCHOR_END: double

// ANCHOR: who_am_i
/// Each thread writes down its block and its place in that block.
///
/// # Safety
/// Launch along x only. Both outputs must have room for one number a thread.
#[kernel]
pub unsafe fn who_am_i(blocks: *mut u32, threads: *mut u32) {
    let block = thread::block_idx_x();
    let thread = thread::thread_idx_x();
    let i = (block * thread::block_dim_x() + thread) as usize;
    unsafe {
        *blocks.add(i) = block;
        *threads.add(i) = thread;
    }
}
// ANCHOR_END: who_am_i
