//! Where a block's tile of C starts, and what to read past the edge of a matrix.

use cuda_std::thread;

// ANCHOR: or_zero
/// An element of a `rows`×`columns` matrix. Past an edge it is zero, which adds nothing to a sum.
///
/// # Safety
/// `matrix` must hold `rows * columns` numbers.
#[inline(always)]
pub unsafe fn or_zero(
    matrix: *const f32,
    row: usize,
    column: usize,
    rows: usize,
    columns: usize,
) -> f32 {
    if row < rows && column < columns {
        unsafe { *matrix.add(row * columns + column) }
    } else {
        0.0
    }
}
// ANCHOR_END: or_zero

// ANCHOR: corner
/// The row and column of C at which this block's tile starts, if tiles are `side`×`side`.
#[inline(always)]
pub fn corner(side: usize) -> (usize, usize) {
    let top = thread::block_idx_y() as usize * side;
    let left = thread::block_idx_x() as usize * side;
    (top, left)
}
// ANCHOR_END: corner
