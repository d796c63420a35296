//! A quad must be four neighbours in memory. In A those run along k, and in B along a row. So one quad
//! of A goes with four quads of B, each from the next row. The bytes are the same as before; there are
//! a quarter as many load instructions, which leaves more turns for arithmetic.

use cuda_std::{kernel, thread};

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Quad([f32; 4]);

/// # Safety
/// n and k must be multiples of 4, and the matrices aligned. `c` must have room for `m * n` numbers.
#[kernel]
pub unsafe fn wide_loads(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    let (across, row) = thread::index_2d().as_::<usize>().into_tuple();
    let left = 4 * across;
    if row >= m || left >= n {
        return;
    }
    // The four numbers that start at `matrix[at]`.
    let four = |matrix: &[f32], at: usize| unsafe { *matrix.as_ptr().add(at).cast::<Quad>() }.0;
    let mut sums = [0.0; 4];
    for depth in (0..k).step_by(4) {
        let of_a = four(a, row * k + depth);
        for (i, x) in of_a.into_iter().enumerate() {
            let of_b = four(b, (depth + i) * n + left);
            sums = [0, 1, 2, 3].map(|j| sums[j] + x * of_b[j]);
        }
    }
    unsafe { *c.add(row * n + left).cast() = Quad(sums) };
}
