//! Each number that a block fetches is used by 16 threads, so global memory is read a sixteenth as
//! often. A thread with no element of C still fetches its share and attends both barriers. The zeros
//! past an edge add nothing, so the inner loop needs no guard.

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
    for start in (0..k).step_by(SIDE) {
        // Load: each thread fills its own place in both tiles. k runs along a row of A, and down a
        // column of B.
        unsafe {
            (*a_tile)[y][x] = or_zero(a, row, start + x, m, k);
            (*b_tile)[y][x] = or_zero(b, start + y, column, k, n);
        }
        thread::sync_threads(); // both tiles are full

        // Multiply: row y of A's tile by column x of B's.
        for depth in 0..SIDE {
            let from_a = unsafe { (*a_tile)[y][depth] };
            let from_b = unsafe { (*b_tile)[depth][x] };
            sum += from_a * from_b;
        }
        thread::sync_threads(); // everyone has finished with them
    }

    // Store, if this thread has an element.
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = sum };
    }
}
