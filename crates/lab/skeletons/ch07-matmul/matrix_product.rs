//! Write a matrix product of your own, a **GEMM**, from nothing. Set `c` to A·B, where `a` has m
//! rows of k numbers, `b` has k rows of n, and `c` has m rows of n. All are stored row after row.
//! The element of C at `row` and `column` is the sum, over each `depth` below k, of
//! `a[row * k + depth] * b[depth * n + column]`.
//!
//! Mind that they come in the order m, k, n. Any of them may be odd, 1 or 0, and each is at most
//! 65,535. If k is 0, C is all zeros. `c` starts out holding leftovers. Copy nothing to or from the
//! host.
//!
//! Any right, parallel answer passes. Then climb the three grades one at a time, as the chapter
//! did, and let the counters tell you what is left. With a GPU, `cargo lab bench matrix_product`
//! times yours beside an example of each grade.
//!
//! `[[1, 2, 3], [4, 5, 6]]` times `[[1, 2], [3, 4], [5, 6]]` is `[[22, 28], [49, 64]]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Sets `c` to A·B.
pub fn matrix_product(
    stream: &Stream,
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    c: &mut Buffer<f32>,
    m: usize,
    k: usize,
    n: usize,
) -> Result<()> {
    todo!()
}
