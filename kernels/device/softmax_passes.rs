//! Softmax with a block for each row, which it reads three times, or twice.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/own_row.rs"]
mod own_row;
#[path = "common/running.rs"]
mod running;

use cuda_std::kernel;
use own_row::{block_max, block_sum, own_columns, row_start};
use running::{Running, exp, one_over};

// ANCHOR: three_passes
/// One pass finds the greatest score, one adds up the weights, and one writes.
///
/// # Safety
/// Launch a block for each row along x, whose threads are a power of two from 32 up. `output` must be
/// as long as `scores`.
#[kernel]
pub unsafe fn three_passes(scores: &[f32], width: usize, output: *mut f32) {
    let start = row_start(width);

    let mut own_greatest = f32::MIN;
    for column in own_columns(width) {
        own_greatest = own_greatest.max(scores[start + column]);
    }
    let greatest = unsafe { block_max(own_greatest) };

    let mut own_total = 0.0;
    for column in own_columns(width) {
        own_total += exp(scores[start + column] - greatest);
    }
    let share = one_over(unsafe { block_sum(own_total) });

    for column in own_columns(width) {
        let weight = exp(scores[start + column] - greatest);
        unsafe { *output.add(start + column) = weight * share };
    }
}
// ANCHOR_END: three_passes

// ANCHOR: two_passes
/// One pass finds the greatest score and the total together, and one writes.
///
/// # Safety
/// As for `three_passes`.
#[kernel]
pub unsafe fn two_passes(scores: &[f32], width: usize, output: *mut f32) {
    let start = row_start(width);

    let mut own = Running::START;
    for column in own_columns(width) {
        let score = scores[start + column];
        own.raise_to(score);
        own.add(score);
    }
    // Each thread's total is measured from its own greatest. Bring them all to the row's, and add.
    let greatest = unsafe { block_max(own.greatest) };
    own.raise_to(greatest);
    let share = one_over(unsafe { block_sum(own.total) });

    for column in own_columns(width) {
        let weight = exp(scores[start + column] - greatest);
        unsafe { *output.add(start + column) = weight * share };
    }
}
// ANCHOR_END: two_passes
