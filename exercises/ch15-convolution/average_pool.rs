//! Write a network's average pooling. `input` is several planes, one after another, each of
//! `height` rows and `width` columns. Each plane is pooled by itself, and the output is laid out in
//! the same way. There is a thread for each output.
//!
//! Imagine a border round a plane, `padding` wide. A square with the side `window` starts in the
//! top left corner of that, and moves by `stride` for as long as it fits. Each output is the mean
//! of the numbers in the square that belong to the plane: the border is in neither the sum nor the
//! count. `padding` is less than `window`, so there is always at least one.
//!
//! With a window of 2, a stride of 2 and a padding of 1, the plane of one row, `[2, 4, 8]`, becomes
//! `[2, 6]`.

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

    // TODO: find this output's plane and window, and take the mean of what is in both.
    let mean = 0.0;
    unsafe { *output.add(i as usize) = mean };
}
