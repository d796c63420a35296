//! The loop along k is outside, but each product reads its two numbers again.

use cuda_std::{kernel, thread};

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
    for d in 0..k {
        for i in 0..4 {
            for j in 0..4 {
                sums[i][j] += from_a(i, d) * from_b(j, d);
            }
        }
    }
    for (i, j) in (0..16).map(|at| (at / 4, at % 4)) {
        if top + i < m && left + j < n {
            unsafe { *c.add((top + i) * n + left + j) = sums[i][j] };
        }
    }
}
