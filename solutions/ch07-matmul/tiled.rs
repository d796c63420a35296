//! Each number that a block fetches is used by 16 threads, so global memory is read a sixteenth as
//! often. A thread with no element of C still fetches its share and attends both barriers. The zeros
//! past an edge add nothing, so the inner loop needs no guard.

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
    for first_k in (0..k).step_by(TILE) {
        // Each thread fills one slot of each tile. k runs along a row of A, and down a column of B.
        let a_depth = first_k + tile_column;
        let b_depth = first_k + tile_row;
        unsafe { A_TILE[tile_row][tile_column] = MaybeUninit::new(from_a(a_depth)) };
        unsafe { B_TILE[tile_row][tile_column] = MaybeUninit::new(from_b(b_depth)) };
        thread::sync_threads(); // both are full

        // Multiply this thread's row of A's tile by its column of B's tile.
        for step in 0..TILE {
            let a_number = unsafe { A_TILE[tile_row][step].assume_init() };
            let b_number = unsafe { B_TILE[step][tile_column].assume_init() };
            accumulator += a_number * b_number;
        }
        thread::sync_threads(); // all have finished with them
    }

    if row < m && column < n {
        unsafe { *c.add(row * n + column) = accumulator };
    }
}
