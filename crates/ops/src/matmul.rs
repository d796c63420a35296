//! Matrix products.

use crate::{covering, is_aligned};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Error, Result, Stream};
use kernels::tiling::{Large, Small, Tiling};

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

/// Multiplies two matrices into a new buffer.
pub fn matmul(
    stream: &Stream,
    a: &impl DeviceSlice<f32>,
    b: &impl DeviceSlice<f32>,
    shape: Shape,
) -> Result<Buffer<f32>> {
    let len = shape.m.saturating_mul(shape.n);
    shape.check([a.as_view().len(), b.as_view().len(), len])?;
    let mut c = stream.alloc(len)?;
    matmul_into(stream, a, b, &mut c, shape)?;
    Ok(c)
}

/// Multiplies two matrices into `c`. It allocates nothing.
pub fn matmul_into(
    stream: &Stream,
    a: &impl DeviceSlice<f32>,
    b: &impl DeviceSlice<f32>,
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let views = [a.as_view(), b.as_view(), c.as_view()];
    let [m, n, k] = shape.check(views.map(|view| view.len()))?;
    if m == 0 || n == 0 || k == 0 {
        return stream.memset_zeros(c);
    }
    // ANCHOR: choose
    let is_wide = n.is_multiple_of(4) && k.is_multiple_of(4) && is_aligned(&views);
    let multiprocessors = stream.device().properties().multiprocessors as usize;
    // How many tiles the busiest SM would get, of each size.
    let large_each = tiles::<Large>(shape).div_ceil(multiprocessors);
    let small_each = tiles::<Small>(shape).div_ceil(multiprocessors);
    // A small tile is a quarter of the work, at two thirds of the speed: 3/8 of the time.
    const LARGE_TIME: usize = 8;
    const SMALL_TIME: usize = 3;
    let is_large = LARGE_TIME * large_each <= SMALL_TIME * small_each;
    let launch = match (is_large, shape.b_transposed, is_wide) {
        (true, false, false) => kernels::matmul_large::tuned_narrow,
        (true, false, true) => kernels::matmul_large::tuned_wide,
        (true, true, false) => kernels::matmul_large_transposed::tuned_narrow,
        (true, true, true) => kernels::matmul_large_transposed::tuned_wide,
        (false, false, false) => kernels::matmul_small::tuned_narrow,
        (false, false, true) => kernels::matmul_small::tuned_wide,
        (false, true, false) => kernels::matmul_small_transposed::tuned_narrow,
        (false, true, true) => kernels::matmul_small_transposed::tuned_wide,
    };
    // ANCHOR_END: choose
    // ANCHOR: launch
    let blocks = if is_large { tiles::<Large>(shape) } else { tiles::<Small>(shape) };
    let threads = if is_large { Large::THREADS } else { Small::THREADS };
    let config = covering(blocks, 1, threads as u32);
    // SAFETY: there is a block for each tile, and the shapes and alignments have been checked.
    unsafe { launch(stream, config, a, b, c, m, n, k) }
    // ANCHOR_END: launch
}

// ANCHOR: tiles
/// How many tiles of this size cover the result.
fn tiles<T: Tiling>(shape: Shape) -> usize {
    shape.m.div_ceil(T::ROWS) * shape.n.div_ceil(T::COLUMNS)
}
// ANCHOR_END: tiles

/// R·Rᵀ for the `n`×`k` matrix `r`. The result is symmetric, so this does about half the work.
pub fn gram_into(
    stream: &Stream,
    r: &impl DeviceSlice<f32>,
    c: &mut impl DeviceSliceMut<f32>,
    (n, k): (usize, usize),
) -> Result<()> {
    let views = [r.as_view(), r.as_view(), c.as_view()];
    let [_, n, k] = Shape::new(n, k, n).with_b_transposed().check(views.map(|view| view.len()))?;
    if n == 0 || k == 0 {
        return stream.memset_zeros(c);
    }
    let is_wide = n.is_multiple_of(4) && k.is_multiple_of(4) && is_aligned(&views);
    // ANCHOR: gram_launch
    let launch = if is_wide { kernels::symmetric::wide } else { kernels::symmetric::narrow };
    let squares_across = (n as usize).div_ceil(Large::COLUMNS);
    let squares = squares_across * (squares_across + 1) / 2;
    let tiles_per_square = Large::COLUMNS / Large::ROWS;
    let config = covering(squares * tiles_per_square, 1, Large::THREADS as u32);
    // SAFETY: there is a block for each tile on or below the diagonal, and the rest has been checked.
    unsafe { launch(stream, config, r, c, n, k) }
    // ANCHOR_END: gram_launch
}
