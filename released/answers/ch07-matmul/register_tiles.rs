//! The loop along k moves to the outside. Four numbers of A and four of B then make 16 multiply-adds,
//! which is their *outer product*. The arrays are small and their loops have fixed lengths, so the
//! compiler unrolls them and keeps every number in a register.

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
    for depth in 0..k {
        let of_a = [0, 1, 2, 3].map(|i| from_a(i, depth));
        let of_b = [0, 1, 2, 3].map(|j| from_b(j, depth));
        for (i, row) in sums.iter_mut().enumerate() {
            for (j, sum) in row.iter_mut().enumerate() {
                *sum += of_a[i] * of_b[j];
            }
        }
    }
    for (i, j) in (0..16).map(|at| (at / 4, at % 4)) {
        if top + i < m && left + j < n {
            unsafe { *c.add((top + i) * n + left + j) = sums[i][j] };
        }
    }
}
