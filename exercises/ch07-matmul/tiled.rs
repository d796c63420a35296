//! The same product, with blocks of 16×16 threads. As given, the kernel has every thread read a whole
//! row and a whole column from global memory. Bring A and B through shared memory, a 16×16 tile of
//! each at a time, so that a block reads each number only once.
//!
//! None of m, n and k need be a multiple of 16. `[[1, 2]]` times `[[3], [4]]` is `[[11]]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The side of a block, and of its tiles of A, B and C.
const TILE: usize = 16;

/// Works out C = A·B. Each block makes one tile of C, and each thread one element.
///
/// # Safety
/// Launch a block of `TILE` by `TILE` threads for each tile of C, with x along a row. `c` must have
/// room for `m * n` numbers.
#[kernel]
pub unsafe fn tiled(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    #[address_space(shared)]
    static mut A_TILE: [[MaybeUninit<f32>; TILE]; TILE] = [[MaybeUninit::uninit(); TILE]; TILE];
    #[address_space(shared)]
    static mut B_TILE: [[MaybeUninit<f32>; TILE]; TILE] = [[MaybeUninit::uninit(); TILE]; TILE];

    // This thread's place in the block's tiles, and its element of C.
    let tile_column = thread::thread_idx_x() as usize;
    let tile_row = thread::thread_idx_y() as usize;
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;

    // The number at a `depth` along k, in this thread's row of A and in its column of B. Past an
    // edge, these give zero.
    let from_a = |depth: usize| if row < m && depth < k { a[row * k + depth] } else { 0.0 };
    let from_b = |depth: usize| if depth < k && column < n { b[depth * n + column] } else { 0.0 };

    let mut accumulator = 0.0;
    // TODO: go along k 16 at a time, through the two tiles.
    for depth in 0..k {
        accumulator += from_a(depth) * from_b(depth);
    }

    if row < m && column < n {
        unsafe { *c.add(row * n + column) = accumulator };
    }
}
