//! Add up each row of a matrix, which is stored row after row. Each row has a block of 32 threads.
//!
//! As given, the kernel leaves the whole row to one thread. Share it among the 32, so that they read
//! neighbouring numbers together. A row may have any length, even 0.
//!
//! `[[1, 2, 3], [4, 5, 6]]` gives `[6, 15]`.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// # Safety
/// Launch a block of 32 threads for each row. `sums` must have room for a number for each row.
#[kernel]
pub unsafe fn axis_sum(matrix: &[u32], columns: usize, sums: *mut u32) {
    let (row, lane) = (thread::block_idx_x() as usize, thread::thread_idx_x() as usize);
    let numbers = &matrix[row * columns..][..columns];
    // TODO: give every lane a share, and then combine the shares.
    let sum = if lane == 0 { numbers.iter().sum() } else { 0 };
    if lane == 0 {
        unsafe { *sums.add(row) = sum };
    }
}
