//! Work out C = A·B, where A is m×k and B is k×n, and all three are stored row after row.
//!
//! Blocks have 16×16 threads. As given, the kernel has every thread read a whole
//! row and a whole column from global memory. Bring A and B through shared memory, a 16×16 tile of
//! each at a time, so that a block reads each number only once.
//!
//! None of m, n and k need be a multiple of 16. `[[1, 2]]` times `[[3], [4]]` is `[[11]]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The side of every tile, and of the block.
const SIDE: usize = 16;
type Tile = [[f32; SIDE]; SIDE];

/// An element of a `rows`×`columns` matrix. Past an edge it is zero, which adds nothing to a sum.
fn or_zero(matrix: &[f32], row: usize, column: usize, rows: usize, columns: usize) -> f32 {
    if row < rows && column < columns { matrix[row * columns + column] } else { 0.0 }
}

/// Works out C = A·B. Each block makes one tile of C, and each thread one element.
///
/// # Safety
/// Launch a block of `SIDE` by `SIDE` threads for each tile of C, with x along a row. `c` must have
/// room for `m * n` numbers.
#[kernel]
pub unsafe fn tiled(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    // Read and write through these, as in `unsafe { (*a_tile)[y][x] }`.
    let a_tile = (&raw mut A_TILE).cast::<Tile>();
    let b_tile = (&raw mut B_TILE).cast::<Tile>();

    // This thread's place in a tile, and its element of C.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;

    let mut sum = 0.0;
    // TODO: go along k 16 at a time, through a tile of A and a tile of B.
    for depth in 0..k {
        let from_a = or_zero(a, row, depth, m, k);
        let from_b = or_zero(b, depth, column, k, n);
        sum += from_a * from_b;
    }

    // Store, if this thread has an element.
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = sum };
    }
}
