//! Layer norm and RMS norm, forward and backward, with a block for each row.
//!
//! A row is as long as `gain`. RMS norm is layer norm with a mean of 0 and no bias.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/own_row.rs"]
mod own_row;

use cuda_std::{GpuFloat, kernel, thread};
use own_row::{block_sum, own_columns, row_start};

// ANCHOR: spread
/// The mean of this block's row.
///
/// # Safety
/// As for `block_sum`.
#[inline(always)]
unsafe fn mean_of(row: &[f32]) -> f32 {
    let mut own_sum = 0.0;
    for column in own_columns(row.len()) {
        own_sum += row[column];
    }
    let sum = unsafe { block_sum(own_sum) };
    sum / row.len() as f32
}

/// One over the root of the row's mean square, measured from `centre`.
///
/// # Safety
/// As for `block_sum`.
#[inline(always)]
unsafe fn scale_of(row: &[f32], centre: f32, epsilon: f32) -> f32 {
    let mut own_squares = 0.0;
    for column in own_columns(row.len()) {
        let gap = row[column] - centre;
        own_squares += gap * gap;
    }
    let mean_square = unsafe { block_sum(own_squares) } / row.len() as f32;
    1.0 / GpuFloat::sqrt(mean_square + epsilon)
}
// ANCHOR_END: spread

// ANCHOR: layer_norm
/// Gives each row a mean of 0 and a variance of 1, and then each column its gain and its bias.
///
/// # Safety
/// Launch a block for each row along x, whose threads are a power of two from 32 up. `y` must be as
/// long as `x`.
#[kernel]
pub unsafe fn layer_norm(x: &[f32], gain: &[f32], bias: &[f32], epsilon: f32, y: *mut f32) {
    let width = gain.len();
    let start = row_start(width);
    let row = &x[start..start + width];
    let mean = unsafe { mean_of(row) };
    let scale = unsafe { scale_of(row, mean, epsilon) };
    for column in own_columns(width) {
        let normal = (row[column] - mean) * scale;
        unsafe { *y.add(start + column) = normal * gain[column] + bias[column] };
    }
}
// ANCHOR_END: layer_norm

// ANCHOR: rms_norm
/// Gives each row a mean square of 1, and then each column its gain.
///
/// # Safety
/// As for `layer_norm`.
#[kernel]
pub unsafe fn rms_norm(x: &[f32], gain: &[f32], epsilon: f32, y: *mut f32) {
    let width = gain.len();
    let start = row_start(width);
    let row = &x[start..start + width];
    let scale = unsafe { scale_of(row, 0.0, epsilon) };
    for column in own_columns(width) {
        unsafe { *y.add(start + column) = row[column] * scale * gain[column] };
    }
}
// ANCHOR_END: rms_norm

// ANCHOR: backward_rows
/// From `dy`, the gradient of the loss by each output, makes `dx`, that by each input. `is_centred`
/// is 1 for layer norm, and 0 for RMS norm. It leaves each row's mean and scale in `spreads`.
///
/// # Safety
/// As for `layer_norm`. `dx` must be as long as `x`, and `spreads` must have room for each row.
#[kernel]
pub unsafe fn backward_rows(
    x: &[f32],
    gain: &[f32],
    dy: &[f32],
    epsilon: f32,
    is_centred: u32,
    dx: *mut f32,
    spreads: *mut [f32; 2],
) {
    let width = gain.len();
    let start = row_start(width);
    let row = &x[start..start + width];
    let mean = if is_centred == 1 { unsafe { mean_of(row) } } else { 0.0 };
    let scale = unsafe { scale_of(row, mean, epsilon) };
    let normal = |column: usize| (row[column] - mean) * scale;
    let d_normal = |column: usize| dy[start + column] * gain[column];

    // An input reaches every output of its row, through the mean and through the scale.
    let mut own_sum = 0.0;
    let mut own_dot = 0.0;
    for column in own_columns(width) {
        own_sum += d_normal(column);
        own_dot += d_normal(column) * normal(column);
    }
    let through_mean =
        if is_centred == 1 { (unsafe { block_sum(own_sum) }) / width as f32 } else { 0.0 };
    let through_scale = unsafe { block_sum(own_dot) } / width as f32;

    for column in own_columns(width) {
        let gradient = d_normal(column) - through_mean - normal(column) * through_scale;
        unsafe { *dx.add(start + column) = gradient * scale };
    }
    if thread::thread_idx_x() == 0 {
        unsafe { *spreads.add(thread::block_idx_x() as usize) = [mean, scale] };
    }
}
// ANCHOR_END: backward_rows

// ANCHOR: backward_columns
/// A gain or a bias reaches every row, so its gradient is a sum down its column. Each row of blocks
/// adds up its share of the rows, and writes one row of partial sums.
///
/// # Safety
/// Launch a thread for each column along x. Both outputs must have a row for each block along y.
#[kernel]
pub unsafe fn backward_columns(
    x: &[f32],
    dy: &[f32],
    spreads: &[[f32; 2]],
    width: usize,
    d_gain: *mut f32,
    d_bias: *mut f32,
) {
    let column = (thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x()) as usize;
    let part = thread::block_idx_y() as usize;
    if column >= width {
        return;
    }
    let mut gain_sum = 0.0;
    let mut bias_sum = 0.0;
    for row in (part..spreads.len()).step_by(thread::grid_dim_y() as usize) {
        let [mean, scale] = spreads[row];
        let normal = (x[row * width + column] - mean) * scale;
        gain_sum += dy[row * width + column] * normal;
        bias_sum += dy[row * width + column];
    }
    unsafe { *d_gain.add(part * width + column) = gain_sum };
    unsafe { *d_bias.add(part * width + column) = bias_sum };
}
// ANCHOR_END: backward_columns
