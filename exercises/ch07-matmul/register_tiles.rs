//! The same product, where each thread makes a 4×4 square of C. As given, the kernel works out its 16
//! elements one after another, and so reads 32 numbers for each step along k. Do all 16 together,
//! with 8 reads for each step.
//!
//! `[[1], [2]]` times `[[3, 4]]` is `[[3, 4], [6, 8]]`: four products, from four numbers read.

use cuda_std::{kernel, thread};

/// # Safety
/// `c` must have room for `m * n` numbers.
#[kernel]
pub unsafe fn register_tiles(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    let (left, top) = (thread::index_2d().as_::<usize>() * 4).into_tuple();
    if top >= m || left >= n {
        return;
    }
    // This thread's row `i` and column `j`, at a `depth` along k. Past an edge, they give zero.
    let from_a = |i: usize, depth| if top + i < m { a[(top + i) * k + depth] } else { 0.0 };
    let from_b = |j: usize, depth: usize| if left + j < n { b[depth * n + left + j] } else { 0.0 };
    let mut sums = [[0.0f32; 4]; 4];
    // TODO: put the loop along k on the outside. In each turn, read four numbers of A and four of B
    // into variables, and make all 16 products from those: each call of a closure is another read.
    for (i, row) in sums.iter_mut().enumerate() {
        for (j, sum) in row.iter_mut().enumerate() {
            for depth in 0..k {
                *sum += from_a(i, depth) * from_b(j, depth);
            }
        }
    }
    for (i, j) in (0..16).map(|at| (at / 4, at % 4)) {
        if top + i < m && left + j < n {
            unsafe { *c.add((top + i) * n + left + j) = sums[i][j] };
        }
    }
}
