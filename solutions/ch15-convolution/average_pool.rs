//! The thread's number is taken apart as the output is laid out: the column changes fastest, then
//! the row, then the plane.
//!
//! A window is cut down to the plane before any number is read. So the loops need no guard, and the
//! count is the area of what is left. Dividing by the whole window would make every edge darker.
//! ONNX's `AveragePool` has an attribute for that choice, `count_include_pad`.

use cuda_std::{kernel, thread};

/// Writes the mean of each window of each plane.
///
/// # Safety
/// Launch along x. `output` must have room for a number for each window of each plane.
#[kernel]
pub unsafe fn average_pool(
    input: &[f32],
    output: *mut f32,
    width: u32,
    height: u32,
    window: u32,
    stride: u32,
    padding: u32,
) {
    let planes = input.len() as u32 / (width * height);
    let output_width = (width + 2 * padding - window) / stride + 1;
    let output_height = (height + 2 * padding - window) / stride + 1;

    let i = thread::index_1d();
    if i >= planes * output_height * output_width {
        return;
    }

    // Which output this is.
    let output_column = i % output_width;
    let output_row = i / output_width % output_height;
    let plane = i / (output_width * output_height);

    // Where its window starts, counted from the corner of the border.
    let left = output_column * stride;
    let top = output_row * stride;

    // The part of the window that is in the plane. Each end is one past the last.
    let first_column = left.saturating_sub(padding);
    let end_column = (left + window - padding).min(width);
    let first_row = top.saturating_sub(padding);
    let end_row = (top + window - padding).min(height);

    let mut sum = 0.0;
    for row in first_row..end_row {
        for column in first_column..end_column {
            let at = (plane * height + row) * width + column;
            sum += input[at as usize];
        }
    }
    let count = (end_row - first_row) * (end_column - first_column);
    let mean = sum / count as f32;
    unsafe { *output.add(i as usize) = mean };
}
