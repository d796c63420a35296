//! The same product, where each thread makes a 4×4 tile of C. As given, the kernel works out its 16
//! elements one after another, and so reads 32 numbers for each step along k. Do all 16 together,
//! with 8 reads for each step. That is **register tiling**.
//!
//! `[[1], [2]]` times `[[3, 4]]` is `[[3, 4], [6, 8]]`: four products, from four numbers read.

use cuda_std::{kernel, thread};

/// The side of a thread's tile of C.
const SIDE: usize = 4;

/// Works out C = A·B, with a thread for each tile of C.
///
/// # Safety
/// Launch a thread for each `SIDE` by `SIDE` tile of C, with x along a row. `c` must have room for
/// `m * n` numbers.
#[kernel]
pub unsafe fn register_tiles(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    // The first column and the first row of this thread's tile of C.
    let left = thread::index_2d().x as usize * SIDE;
    let top = thread::index_2d().y as usize * SIDE;
    if top >= m || left >= n {
        return;
    }

    // What the tile's row `i` needs of A, and its column `j` of B, at a `depth` along k. Past an
    // edge, these give zero.
    let from_a = |i: usize, depth: usize| if top + i < m { a[(top + i) * k + depth] } else { 0.0 };
    let from_b = |j: usize, depth: usize| if left + j < n { b[depth * n + left + j] } else { 0.0 };

    let mut accumulators = [[0.0f32; SIDE]; SIDE];
    // TODO: put the loop along k on the outside. In each turn, read four numbers of A and four of B
    // into variables, and make all 16 products from those: each call of a closure is another read.
    for i in 0..SIDE {
        for j in 0..SIDE {
            for depth in 0..k {
                accumulators[i][j] += from_a(i, depth) * from_b(j, depth);
            }
        }
    }

    // Store the elements that lie inside C.
    for i in 0..SIDE {
        for j in 0..SIDE {
            let row = top + i;
            let column = left + j;
            if row < m && column < n {
                unsafe { *c.add(row * n + column) = accumulators[i][j] };
            }
        }
    }
}
