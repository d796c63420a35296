//! Each thread reads four pixels and writes one, in another buffer, so no thread can see another's
//! result. The column and the row are each kept inside the picture before they are combined.
//! Stepping the combined index instead would run from the end of one row into the next.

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

    // `saturating_sub` stops at 0, and `min` at the last column or row.
    let left = pixel_at(column.saturating_sub(1), row);
    let right = pixel_at((column + 1).min(width - 1), row);
    let across = left.abs_diff(right);

    let above = pixel_at(column, row.saturating_sub(1));
    let below = pixel_at(column, (row + 1).min(height - 1));
    let down = above.abs_diff(below);

    // `saturating_add` stops at 255, the most that a `u8` holds.
    let strength = across.saturating_add(down);

    let i = (row * width + column) as usize;
    unsafe { *output.add(i) = strength };
}
