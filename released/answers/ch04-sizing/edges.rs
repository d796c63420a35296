//! Each thread reads four pixels and writes one, in another buffer, so no thread can see another's
//! result. The column and the row are each kept inside the picture before they are combined.
//! Stepping the combined index instead would run from the end of one row into the next.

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
    let across = at(column.saturating_sub(1), row).abs_diff(at((column + 1).min(width - 1), row));
    let down = at(column, row.saturating_sub(1)).abs_diff(at(column, (row + 1).min(height - 1)));
    let strength = across.saturating_add(down);
    unsafe { *output.add((row * width + column) as usize) = strength };
}
