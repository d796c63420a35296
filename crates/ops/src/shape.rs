//! The shape of a matrix product.

use gpu::{Error, Result};

/// The shape of a product: an m×k matrix times a k×n one. All matrices are stored row after row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The rows of the first matrix, and of the result.
    pub m: usize,
    /// The length of each sum.
    pub k: usize,
    /// The columns of the second matrix, and of the result.
    pub n: usize,
    /// Whether the second matrix is stored as n×k, and its transpose is meant.
    pub b_transposed: bool,
}

impl Shape {
    /// For A·B.
    pub fn new(m: usize, k: usize, n: usize) -> Self {
        Self { m, k, n, b_transposed: false }
    }

    /// For A·Bᵀ.
    pub fn with_b_transposed(self) -> Self {
        Self { b_transposed: true, ..self }
    }

    /// The multiplications and additions in the product.
    pub fn flops(self) -> f64 {
        2.0 * self.m as f64 * self.k as f64 * self.n as f64
    }

    /// Checks the lengths of the three matrices, and returns m, n and k.
    pub(crate) fn check(self, lengths: [usize; 3]) -> Result<[u32; 3]> {
        const LONGEST: usize = 1 << 30;
        let Self { m, k, n, b_transposed } = self;
        if m.max(k).max(n) > LONGEST {
            return Err(Error::Shape(format!(
                "a {m}×{k} by {k}×{n} product has a side longer than the limit of {LONGEST}"
            )));
        }
        let sides = [
            ("A", m, k),
            if b_transposed { ("B", n, k) } else { ("B", k, n) },
            ("the result", m, n),
        ];
        for ((name, rows, columns), len) in sides.into_iter().zip(lengths) {
            if rows * columns != len {
                let wanted = rows * columns;
                return Err(Error::Shape(format!(
                    "{name} should be {rows}×{columns}, which is {wanted} numbers, but its buffer has {len}"
                )));
            }
        }
        Ok([m, n, k].map(|side| side as u32))
    }
}
