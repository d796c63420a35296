//! Find where a grey picture changes sharply. A pixel's strength is the difference between its left
//! and right neighbours, plus that between its upper and lower ones, and at most 255. Differences
//! are never negative. Where a neighbour would be outside the picture, use the pixel itself.
//!
//! The row `[10, 10, 90, 90]` becomes `[0, 80, 80, 0]`.

use cuda_std::{kernel, thread};

/// Writes how sharply the picture changes at each pixel.
///
/// # Safety
/// Launch with x along a row. `input` and `output` must be different buffers of `width * height`
/// pixels.
#[kernel]
pub unsafe fn edges(input: &[u8], output: *mut u8, width: u32, height: u32) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if column >= width || row >= height {
        return;
    }
    // Reads the pixel in any column and row of the picture.
    let pixel_at = |column: u32, row: u32| input[(row * width + column) as usize];

    // TODO: compare the neighbours.
    let strength = pixel_at(column, row);

    let i = (row * width + column) as usize;
    unsafe { *output.add(i) = strength };
}
