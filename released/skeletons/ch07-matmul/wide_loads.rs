//! The same product, where each thread makes four neighbours in a row of C. Both n and k are multiples
//! of 4, and the matrices are aligned.
//!
//! As given, the kernel reads one number at a time: 20 loads for each four steps along k. Read quads
//! instead, and get that down to 5.
//!
//! `[[1, 0, 0, 2]]` times a 4×4 matrix is that matrix's first row plus twice its last.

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
    // TODO: read them in one load.
    let four = |matrix: &[f32], at: usize| [0, 1, 2, 3].map(|i| matrix[at + i]);
    let mut sums = [0.0; 4];
    for depth in (0..k).step_by(4) {
        for i in 0..4 {
            // TODO: this number of A has three neighbours that are wanted too.
            let (x, of_b) = (a[row * k + depth + i], four(b, (depth + i) * n + left));
            sums = [0, 1, 2, 3].map(|j| sums[j] + x * of_b[j]);
        }
    }
    unsafe { *c.add(row * n + left).cast() = Quad(sums) };
}
