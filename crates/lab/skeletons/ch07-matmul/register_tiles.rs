//! Work out C = A·B, where A is m×k and B is k×n, and all three are stored row after row.
//!
//! Each thread makes a 4×4 tile of C. As given, the kernel works out its 16
//! elements one after another, and so reads 32 numbers at each depth along k. Do all 16 together,
//! with 8 reads at each depth. That is **register tiling**.
//!
//! `[[1], [2]]` times `[[3, 4]]` is `[[3, 4], [6, 8]]`: four products, from four numbers read.

use cuda_std::{kernel, thread};

/// The side of a thread's tile of C.
const THREAD_SIDE: usize = 4;

/// An element of a `rows`×`columns` matrix. Past an edge it is zero, which adds nothing to a sum.
fn or_zero(matrix: &[f32], row: usize, column: usize, rows: usize, columns: usize) -> f32 {
    if row < rows && column < columns { matrix[row * columns + column] } else { 0.0 }
}

/// Works out C = A·B, with a thread for each tile of C.
///
/// # Safety
/// Launch a thread for each `THREAD_SIDE` by `THREAD_SIDE` tile of C, with x along a row. `c` must
/// have room for `m * n` numbers.
#[kernel]
pub unsafe fn register_tiles(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    // The first column and the first row of this thread's tile of C.
    let left = thread::index_2d().x as usize * THREAD_SIDE;
    let top = thread::index_2d().y as usize * THREAD_SIDE;
    if top >= m || left >= n {
        return;
    }

    // `accumulators[i][j]` is for the element in row `top + i` and column `left + j`.
    let mut accumulators = [[0.0f32; THREAD_SIDE]; THREAD_SIDE];
    // TODO: put the loop along k on the outside. In each turn, read four numbers of A and four of B
    // into arrays, and make all 16 products from those: each call of `or_zero` is another read.
    for i in 0..THREAD_SIDE {
        for j in 0..THREAD_SIDE {
            for depth in 0..k {
                let from_a = or_zero(a, top + i, depth, m, k);
                let from_b = or_zero(b, depth, left + j, k, n);
                accumulators[i][j] += from_a * from_b;
            }
        }
    }

    // Store those elements that lie inside C.
    for i in 0..THREAD_SIDE {
        for j in 0..THREAD_SIDE {
            let row = top + i;
            let column = left + j;
            if row < m && column < n {
                unsafe { *c.add(row * n + column) = accumulators[i][j] };
            }
        }
    }
}
