//! R·Rᵀ, with half the work left out.

#[path = "matmul/mod.rs"]
mod matmul;

use cuda_std::{kernel, thread};
use kernel_support::launch_bounds;
use matmul::tile;
use matmul::tiling::{Large, Tiling};

// ANCHOR: squares
/// The result is cut into squares of this side: 128.
const SIDE: usize = Large::COLUMNS;
/// A square is so many tiles of C, one above another: 2.
const TILES: usize = SIDE / Large::ROWS;
// ANCHOR_END: squares

// ANCHOR: triangle
/// The row and column of a square. Those on and below the diagonal are numbered row after row.
#[inline(always)]
fn in_triangle(square: usize) -> (usize, usize) {
    let row = ((8 * square + 1).isqrt() - 1) / 2;
    let in_rows_above = row * (row + 1) / 2;
    let column = square - in_rows_above;
    (row, column)
}
// ANCHOR_END: triangle

// ANCHOR: symmetric
/// R·Rᵀ, where R is n×k. A square below the diagonal is stored twice: as it is, and mirrored.
///
/// # Safety
/// As for [`narrow`] if `WIDTH` is 1, and as for [`wide`] if it is 4.
#[inline(always)]
unsafe fn gram<const WIDTH: usize>(r: *const f32, c: *mut f32, n: usize, k: usize) {
    let block = thread::block_idx_x() as usize;
    let square = block / TILES;
    let tile_in_square = block % TILES;
    let (square_row, square_column) = in_triangle(square);
    let top = square_row * SIDE + tile_in_square * Large::ROWS;
    let left = square_column * SIDE;
    unsafe {
        let accumulators = tile::<Large, true, WIDTH>((r, r), (top, left), [n, n, k]);
        accumulators.store::<WIDTH>(c, (top, left), (n, n));
        if square_row != square_column {
            accumulators.store_mirrored(c, (top, left), n);
        }
    }
}
// ANCHOR_END: symmetric

// ANCHOR: kernels
/// C = R·Rᵀ, moving one number at a time from global memory.
///
/// # Safety
/// Launch a block of `Large::THREADS` threads for each tile of the squares on or below the
/// diagonal. `r` must be n×k and `c` n×n, with n and k from 1 to 2³⁰.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn narrow(r: *const f32, c: *mut f32, n: u32, k: u32) {
    unsafe { gram::<1>(r, c, n as usize, k as usize) }
}

/// C = R·Rᵀ, moving four numbers at a time from global memory.
///
/// # Safety
/// As for `narrow`. n and k must be multiples of 4, and the matrices start at multiples of 16 bytes.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn wide(r: *const f32, c: *mut f32, n: u32, k: u32) {
    unsafe { gram::<4>(r, c, n as usize, k as usize) }
}
// ANCHOR_END: kernels
