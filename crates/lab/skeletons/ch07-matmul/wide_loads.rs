//! Work out C = A·B, where A is m×k and B is k×n, and all three are stored row after row.
//!
//! Each thread makes four neighbours in a row of C. Both n and k are multiples
//! of 4, and the matrices are aligned.
//!
//! As given, the kernel reads one number at a time: 20 loads for each four depths along k. Read quads
//! instead, and get that down to 5. Such a wide load is also called a **vectorised** load.
//!
//! `[[1, 0, 0, 2]]` times a 4×4 matrix is that matrix's first row plus twice its last.

use cuda_std::{kernel, thread};

/// Four neighbouring numbers that move in one load or store, like CUDA C++'s `float4`.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Quad([f32; 4]);

/// The four numbers that start at `matrix[at]`.
///
/// # Safety
/// All four must be inside `matrix`, which must be aligned, and `at` must be a multiple of 4.
unsafe fn four(matrix: &[f32], at: usize) -> [f32; 4] {
    // TODO: read them in one load.
    [matrix[at], matrix[at + 1], matrix[at + 2], matrix[at + 3]]
}

/// Works out C = A·B, with a thread for each four neighbours in a row of C.
///
/// # Safety
/// Launch with x along a row. n and k must be multiples of 4, and the matrices aligned. `a` must
/// hold `m * k` numbers and `b` `k * n`, and `c` must have room for `m * n`.
#[kernel]
pub unsafe fn wide_loads(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    // The first of this thread's four columns, and its row.
    let left = thread::index_2d().x as usize * 4;
    let row = thread::index_2d().y as usize;
    if row >= m || left >= n {
        return;
    }

    let mut accumulators = [0.0; 4];
    for start in (0..k).step_by(4) {
        for depth in 0..4 {
            // TODO: this number of A has three neighbours that are wanted too.
            let from_a = a[row * k + start + depth];
            let from_b = unsafe { four(b, (start + depth) * n + left) };
            for j in 0..4 {
                accumulators[j] += from_a * from_b[j];
            }
        }
    }

    // Store all four at once.
    unsafe { *c.add(row * n + left).cast::<Quad>() = Quad(accumulators) };
}
