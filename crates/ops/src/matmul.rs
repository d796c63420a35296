//! The `f32` matrix product: carrying out a [`Plan`].

use crate::plan::{Kernel, Plan, split};
use crate::workspace::{self, Output};
use crate::{Shape, axis, covering, is_aligned, repack, thin};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Result, Stream, View};
use kernels::tiling::{Flat, Large, Small, Tall, Tiling};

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
pub(crate) fn tiles<T: Tiling>(shape: Shape) -> usize {
    shape.m.div_ceil(T::ROWS) * shape.n.div_ceil(T::COLUMNS)
}
// ANCHOR_END: tiles
