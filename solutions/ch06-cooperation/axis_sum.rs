//! The lanes stride along the row together, so each load is 32 neighbours. Then five shuffles bring
//! their sums to lane 0. A lane with no numbers brings a zero, and still takes part. To add up
//! columns you would need none of this: a thread for each column already reads neighbours.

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

    // Alone: each lane adds up every 32nd number, starting from column `lane`. With 40 columns,
    // lanes 0 to 7 take two turns, and the rest one.
    let columns_left = columns.saturating_sub(lane);
    let turns = columns_left.div_ceil(LANES);
    let mut sum = 0;
    for turn in 0..turns {
        let column = lane + turn * LANES;
        sum += numbers[column];
    }

    // Together: bring the 32 sums to lane 0.
    for distance in [16, 8, 4, 2, 1] {
        sum += unsafe { warp::shuffle_down(warp::ALL_LANES, sum, distance) };
    }

    if lane == 0 {
        unsafe { *sums.add(row) = sum };
    }
}
