//! Add up each row of a matrix, which is stored row after row. Each row has a block of 32 threads.
//!
//! As given, the kernel leaves the whole row to one thread. Share it among the 32, so that they read
//! neighbouring numbers together. A row may have any length, even 0.
//!
//! `[[1, 2, 3], [4, 5, 6]]` gives `[6, 15]`.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// The threads in a warp, and here in a block.
const LANES: usize = 32;

/// Adds up each row of `matrix`, with a warp for each row.
///
/// # Safety
/// Launch a block of 32 threads for each row. `sums` must have room for a number for each row.
#[kernel]
pub unsafe fn axis_sum(matrix: &[u32], columns: usize, sums: *mut u32) {
    let row = thread::block_idx_x() as usize;
    let lane = thread::thread_idx_x() as usize;
    // This block's row: skip the rows before it, and take `columns` numbers.
    let from_row_on = &matrix[row * columns..];
    let numbers = &from_row_on[..columns];

    // TODO: give every lane a share, and then combine the shares.
    let mut sum = 0;
    if lane == 0 {
        for column in 0..columns {
            sum += numbers[column];
        }
    }

    if lane == 0 {
        unsafe { *sums.add(row) = sum };
    }
}
