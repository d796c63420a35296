//! Write a product on tensor cores, from nothing, for any shape. Set `c` to A·Bᵀ, where `a` has m
//! rows of k numbers, `b` has n rows of k, and `c` has m rows of n. `a` and `b` hold the bits of
//! `f16` numbers. The element of C at `row` and `column` is the sum, over each `at_k` below k, of
//! `a[row * k + at_k]` times `b[column * k + at_k]`.
//!
//! Mind that they come in the order m, k, n. Any of them may be odd, 1 or 0, and each is at most
//! 65,535. If k is 0, C is all zeros. `c` starts out holding leftovers. Copy nothing to or from the
//! host.
//!
//! All the multiplying must be done by `kernel_support::tensor::mma_f16`, so put
//! `kernel_support::requires!(sm_75);` in your module. All 32 lanes call
//! `mma_f16(a_fragment, b_fragment, accumulators)` together. It goes 8 along k for a tile of C with
//! 16 rows and 8 columns, and returns the new accumulators. A `u32` holds two neighbours along k,
//! with the first in its low half. With `group = lane / 4` and `pair = 2 * (lane % 4)`:
//!
//! ```text
//! a_fragment:   [u32; 2]   rows group and group + 8 of A, at places pair and pair + 1 along k
//! b_fragment:   [u32; 1]   row group of b, at the same two places
//! accumulators: [f32; 4]   columns pair and pair + 1 of row group, then of row group + 8
//! ```
//!
//! `[[1, 2, 3]]` with `[[4, 5, 6], [1, 0, 0]]` gives `[[32, 1]]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Sets `c` to A·Bᵀ.
pub fn tensor_product(
    stream: &Stream,
    a: &Buffer<u16>,
    b: &Buffer<u16>,
    c: &mut Buffer<f32>,
    m: usize,
    k: usize,
    n: usize,
) -> Result<()> {
    todo!()
}
