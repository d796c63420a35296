//! Each matrix has a row length of its own: k for A, and n for B and C. Square matrices hide a mix-up
//! between them. `sum` is an **accumulator**: it grows in a register, and is stored once. With x
//! along a row, a warp reads one number of A and 32 neighbours of B on each turn.

use cuda_std::{kernel, thread};

/// Works out C = A·B, with a thread for each element of C.
///
/// # Safety
/// Launch a thread for each element of C, with x along a row. `c` must have room for `m * n`
/// numbers.
#[kernel]
pub unsafe fn naive(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;
    if row < m && column < n {
        // Go along a row of A and down a column of B together.
        let mut sum = 0.0;
        for depth in 0..k {
            let from_a = a[row * k + depth];
            let from_b = b[depth * n + column];
            sum += from_a * from_b;
        }
        unsafe { *c.add(row * n + column) = sum };
    }
}
