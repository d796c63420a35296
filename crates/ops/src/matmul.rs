//! Matrix products.

use crate::plan::{Kernel, Plan, split};
use crate::workspace::{self, Output};
use crate::{axis, covering, is_aligned, multiprocessors, repack, thin};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Error, Result, Stream, View};
use kernels::tiling::{Flat, Large, Small, Tall, Tiling};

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

/// Multiplies two matrices into `c`, by the [`Plan`] that suits the shape, which says what workspace
/// it takes. In a graph, or if that does not fit, it takes none and may be slower.
pub fn matmul_into(
    stream: &Stream,
    a: &impl DeviceSlice<f32>,
    b: &impl DeviceSlice<f32>,
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    shape.check([a.as_view().len(), b.as_view().len(), c.as_view().len()])?;
    let device = stream.device().properties();
    let result = Plan::choose(device, shape).matmul_into(stream, a, b, c, shape);
    if workspace::was_refused(&result) {
        return Plan::choose_without_workspace(device, shape).matmul_into(stream, a, b, c, shape);
    }
    result
}

impl Plan {
    /// As [`matmul_into`], by this plan and no other.
    pub fn matmul_into(
        self,
        stream: &Stream,
        a: &impl DeviceSlice<f32>,
        b: &impl DeviceSlice<f32>,
        c: &mut impl DeviceSliceMut<f32>,
        shape: Shape,
    ) -> Result<()> {
        let (a, b) = (a.as_view(), b.as_view());
        let sides = shape.check([a.len(), b.len(), c.as_view().len()])?;
        if sides.contains(&0) {
            return stream.memset_zeros(c);
        }
        match (self.kernel, self.parts) {
            (Kernel::MatrixVector, parts) => {
                thin::multiply(stream, (a, b), Output::new(stream, c)?, shape, parts)
            }
            (Kernel::Packed, _) => packed(stream, (a, b), c, shape),
            (Kernel::Large, ..=1) => whole(stream, (a, b), c, shape, true),
            (Kernel::Small, ..=1) => whole(stream, (a, b), c, shape, false),
            (_, _) => self.in_parts(stream, (a, b), c, shape),
        }
    }

    // ANCHOR: in_parts
    /// Gives each part of k a matrix of its own to write, and then adds those up.
    fn in_parts(
        self,
        stream: &Stream,
        inputs: (View<f32>, View<f32>),
        c: &mut impl DeviceSliceMut<f32>,
        shape: Shape,
    ) -> Result<()> {
        let steps = shape.k.div_ceil(Large::DEPTH);
        let (steps_in_a_part, parts) = split(steps, self.parts);
        if parts == 1 {
            return self.launch_parts(stream, inputs, c, shape, steps_in_a_part);
        }
        let mut sums = workspace::take(stream, parts * shape.m * shape.n)?;
        self.launch_parts(stream, inputs, &mut sums, shape, steps_in_a_part)?;
        axis::add_parts(stream, &sums, Output::new(stream, c)?)
    }
    // ANCHOR_END: in_parts

    /// `sums` must have an m×n matrix for each part.
    fn launch_parts(
        self,
        stream: &Stream,
        (a, b): (View<f32>, View<f32>),
        sums: &mut impl DeviceSliceMut<f32>,
        shape: Shape,
        steps_in_a_part: usize,
    ) -> Result<()> {
        use kernels::{matmul_split as plain, matmul_split_transposed as transposed};
        let is_wide = suits_quads(shape, &[a, b, sums.as_view()]);
        macro_rules! either {
            ($tiling:ty, $narrow:ident, $wide:ident) => {{
                let launch = match (shape.b_transposed, is_wide) {
                    (false, false) => plain::$narrow,
                    (false, true) => plain::$wide,
                    (true, false) => transposed::$narrow,
                    (true, true) => transposed::$wide,
                };
                (launch, tiles::<$tiling>(shape), <$tiling>::THREADS)
            }};
        }
        let (launch, tiles, threads) = match self.kernel {
            Kernel::Flat => either!(Flat, narrow_flat, wide_flat),
            Kernel::Small => either!(Small, narrow_small, wide_small),
            Kernel::Tall => either!(Tall, narrow_tall, wide_tall),
            _ => either!(Large, narrow_large, wide_large),
        };
        let mut config = covering(tiles, 1, threads as u32);
        config.grid_dim.y = (sums.as_view().len() / (shape.m * shape.n)) as u32;
        let [m, n, k] = [shape.m, shape.n, shape.k].map(|side| side as u32);
        // SAFETY: there is a block for each tile and part, and the rest has been checked.
        unsafe { launch(stream, config, &a, &b, sums, m, n, k, steps_in_a_part as u32) }
    }
}

// ANCHOR: suits_quads
/// Whether every row of these matrices starts where a quad can.
fn suits_quads(shape: Shape, matrices: &[View<f32>]) -> bool {
    shape.n.is_multiple_of(4) && shape.k.is_multiple_of(4) && is_aligned(matrices)
}
// ANCHOR_END: suits_quads

/// One launch, in large or in small tiles. The shape has been checked.
fn whole(
    stream: &Stream,
    (a, b): (View<f32>, View<f32>),
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
    is_large: bool,
) -> Result<()> {
    let [m, n, k] = [shape.m, shape.n, shape.k].map(|side| side as u32);
    // ANCHOR: choose
    let is_wide = suits_quads(shape, &[a, b, c.as_view()]);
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
    unsafe { launch(stream, config, &a, &b, c, m, n, k) }
    // ANCHOR_END: launch
}

/// Copies A, and B if need be, so that each has an aligned row for each depth. Then multiplies those.
fn packed(
    stream: &Stream,
    (a, b): (View<f32>, View<f32>),
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let Shape { m, k, n, b_transposed } = shape;
    let a_copy = repack::transposed(stream, a, (m, k))?;
    let b_copy = match b_transposed {
        true if (a.device_ptr(), m) == (b.device_ptr(), n) => None,
        true => Some(repack::transposed(stream, b, (n, k))?),
        false => repack::aligned(stream, b, (k, n))?,
    };
    // In R·Rᵀ, one copy serves for both.
    let uncopied = if b_transposed { a_copy.as_view() } else { b };
    let b = b_copy.as_ref().map_or(uncopied, DeviceSlice::as_view);
    let is_wide = n.is_multiple_of(4) && is_aligned(&[c.as_view()]);
    let launch =
        if is_wide { kernels::matmul_packed::wide } else { kernels::matmul_packed::narrow };
    let config = covering(tiles::<Large>(shape), 1, Large::THREADS as u32);
    // SAFETY: there is a block for each tile, and the copies are as the kernel asks.
    unsafe { launch(stream, config, &a_copy, &b, c, m as u32, n as u32, k as u32) }
}

// ANCHOR: tiles
/// How many tiles of this size cover the result.
fn tiles<T: Tiling>(shape: Shape) -> usize {
    shape.m.div_ceil(T::ROWS) * shape.n.div_ceil(T::COLUMNS)
}
// ANCHOR_END: tiles

/// R·Rᵀ for the `n`×`k` matrix `r`: by [`symmetric_into`] where that is quicker, and else by [`matmul_into`].
pub fn gram_into(
    stream: &Stream,
    r: &impl DeviceSlice<f32>,
    c: &mut impl DeviceSliceMut<f32>,
    (n, k): (usize, usize),
) -> Result<()> {
    /// With a shorter k, the time goes on storing the result, which mirroring makes slower.
    const SHORTEST_K: usize = 128;
    let half_the_tiles = n.div_ceil(Large::ROWS).saturating_mul(n.div_ceil(Large::COLUMNS)) / 2;
    if k >= SHORTEST_K && half_the_tiles >= multiprocessors(stream) * 7 / 4 {
        return symmetric_into(stream, r, c, (n, k));
    }
    matmul_into(stream, r, r, c, Shape::new(n, k, n).with_b_transposed())
}

/// As [`gram_into`], always in large tiles. The result is symmetric, so this does about half the work.
pub fn symmetric_into(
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
