//! Find where a grey picture changes sharply. A pixel's strength is the difference between its left
//! and right neighbours, plus that between its upper and lower ones, and at most 255. Differences
//! are never negative. Where a neighbour would be outside the picture, use the pixel itself.
//!
//! The row `[10, 10, 90, 90]` becomes `[0, 80, 80, 0]`.

use cuda_std::{kernel, thread};

/// # Safety
/// `input` and `output` must be different buffers of `width * height` pixels.
#[kernel]
pub unsafe fn edges(input: &[u8], output: *mut u8, width: u32, height: u32) {
    let (column, row) = thread::index_2d().into_tuple();
    if column >= width || row >= height {
        return;
    }
    let at = |column: u32, row: u32| input[(row * width + column) as usize];
    // TODO: compare the neighbours.
    let strength = at(column, row);
    unsafe { *output.add((row * width + column) as usize) = strength };
}
