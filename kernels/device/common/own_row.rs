//! For kernels that give a block to each row.

#![allow(dead_code)]

use super::groups::across_group;
use cuda_std::thread;

// ANCHOR: own_row
/// Where this block's row starts.
#[inline(always)]
pub fn row_start(width: usize) -> usize {
    thread::block_idx_x() as usize * width
}

/// This thread's columns of it. The threads take turns, so their loads coalesce.
#[inline(always)]
pub fn own_columns(width: usize) -> impl Iterator<Item = usize> {
    let step = thread::block_dim_x() as usize;
    let first = thread::thread_idx_x() as usize;
    (0..).map(move |turn| first + turn * step).take_while(move |column| *column < width)
}

/// Gives every thread the sum of the block's values.
///
/// # Safety
/// Every thread must call it, in a block whose threads are a power of two from 32 up.
#[inline(always)]
pub unsafe fn block_sum(value: f32) -> f32 {
    unsafe { across_group(value, thread::block_dim_x(), |a, b| a + b) }
}

/// Gives every thread the greatest of them.
///
/// # Safety
/// As for `block_sum`.
#[inline(always)]
pub unsafe fn block_max(value: f32) -> f32 {
    unsafe { across_group(value, thread::block_dim_x(), f32::max) }
}
// ANCHOR_END: own_row
