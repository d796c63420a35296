//! The lanes stride along the row together, so each load is 32 neighbours. Then five shuffles bring
//! their sums to lane 0. A lane with no numbers brings a zero, and still takes part. To add up
//! columns you would need none of this: a thread for each column already reads neighbours.

use cuda_std::{kernel, thread};
use kernel_support::warp;

/// # Safety
/// Launch a block of 32 threads for each row. `sums` must have room for a number for each row.
#[kernel]
pub unsafe fn axis_sum(matrix: &[u32], columns: usize, sums: *mut u32) {
    let (row, lane) = (thread::block_idx_x() as usize, thread::thread_idx_x() as usize);
    let numbers = &matrix[row * columns..][..columns];
    let mut sum: u32 = (lane..columns).step_by(32).map(|column| numbers[column]).sum();
    for distance in [16, 8, 4, 2, 1] {
        sum += unsafe { warp::shuffle_down(warp::ALL_LANES, sum, distance) };
    }
    if lane == 0 {
        unsafe { *sums.add(row) = sum };
    }
}
