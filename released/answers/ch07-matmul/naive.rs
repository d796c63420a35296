//! Each matrix has a row length of its own: k for A, and n for B and C. Square matrices hide a mix-up
//! between them. The sum is kept in a variable, which is a register, and stored once. With x along a
//! row, a warp reads one number of A and 32 neighbours of B on each turn.

use cuda_std::{kernel, thread};

/// # Safety
/// `c` must have room for `m * n` numbers.
#[kernel]
pub unsafe fn naive(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    let (column, row) = thread::index_2d().as_::<usize>().into_tuple();
    if row < m && column < n {
        let mut sum = 0.0;
        for i in 0..k {
            sum += a[row * k + i] * b[i * n + column];
        }
        unsafe { *c.add(row * n + column) = sum };
    }
}
