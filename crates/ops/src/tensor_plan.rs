//! The `bf16` product for any shape and layout, and the choice among its kernels.

use crate::thin::{self, Roles};
use crate::workspace::{self, Output};
use crate::{Shape, TensorKernel, axis, bf16, covering, multiprocessors, repack, wgmma};
use gpu::bytemuck::Pod;
use gpu::{DeviceSlice, DeviceSliceMut, Error, Properties, Result, Stream, View};
use kernels::shapes::{DIRECT_SIDE, DIRECT_THREADS};
use kernels::tensor_tiling::TILINGS;

/// How to work out one `bf16` product. Where k is cut into more `parts` than one, each takes a
/// workspace of m×n `f32`. Tensor cores also need a copy of an input whose rows do not start at
/// multiples of 16 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TensorPlan {
    /// No tensor cores: for up to four rows of A, or four contiguous columns of B.
    MatrixVector {
        /// At most how many parts k is cut into.
        parts: usize,
    },
    /// One launch of `mma.sync`, straight from global memory: for small products of any alignment.
    Direct,
    /// [`TensorKernel::Pipelined`]. It takes a transposed copy of a B that is not transposed, and m×n
    /// `f32` on the way to a `bf16` result.
    Pipelined,
    /// `wgmma`, for compute capability 9.0 alone, and the simulator.
    Hopper {
        /// Which of `kernels::tensor_tiling::TILINGS`.
        tiling: usize,
        /// At most how many parts k is cut into.
        parts: usize,
    },
}

/// Multiplies by the [`TensorPlan`] that suits the shape and the card, which must be of compute
/// capability 8.0 or later. It adds up in `f32`. In a graph, or if the plan's workspace does not fit,
/// it takes none and may be far slower.
pub fn matmul_bf16_into(
    stream: &Stream,
    a: &impl DeviceSlice<bf16>,
    b: &impl DeviceSlice<bf16>,
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    shape.check([a.as_view().len(), b.as_view().len(), c.as_view().len()])?;
    by_the_best_plan::<f32>(stream, shape, |plan| plan.matmul_into(stream, a, b, c, shape))
}

/// As [`matmul_bf16_into`], with each sum rounded to `bf16` at the end.
pub fn matmul_to_bf16_into(
    stream: &Stream,
    a: &impl DeviceSlice<bf16>,
    b: &impl DeviceSlice<bf16>,
    c: &mut impl DeviceSliceMut<bf16>,
    shape: Shape,
) -> Result<()> {
    shape.check([a.as_view().len(), b.as_view().len(), c.as_view().len()])?;
    by_the_best_plan::<bf16>(stream, shape, |plan| plan.matmul_to_bf16_into(stream, a, b, c, shape))
}

/// Tries the quickest plan, and then those that need less workspace.
fn by_the_best_plan<T>(
    stream: &Stream,
    shape: Shape,
    mut run: impl FnMut(TensorPlan) -> Result<()>,
) -> Result<()> {
    let quickest = TensorPlan::choose::<T>(stream.device().properties(), shape);
    for plan in [quickest, quickest.unsplit()] {
        let result = run(plan);
        if !workspace::was_refused(&result) {
            return result;
        }
    }
    run(TensorPlan::Direct)
}

impl TensorPlan {
    /// The plan that should be quickest on this device, for a result of `T`.
    pub fn choose<T>(device: &Properties, shape: Shape) -> Self {
        let Shape { m, k, n, .. } = shape;
        let is_hopper = device.compute_capability == (9, 0);
        if let Some(roles) = Roles::of(shape) {
            // With several vectors and a large matrix, the cores cannot widen the numbers fast enough.
            let is_heavy = roles.vectors > 1 && k * m.max(n) * roles.vectors >= 8 << 20;
            let row_len = if roles.is_along_k { k } else { n };
            if !(is_hopper && is_heavy && row_len.is_multiple_of(8)) {
                return Self::MatrixVector { parts: roles.parts_to_fill::<bf16>(device) };
            }
        }
        if is_direct_quickest(device, shape) {
            Self::Direct
        } else if is_hopper {
            wgmma::quickest_plan(device, shape, size_of::<T>())
        } else {
            Self::Pipelined
        }
    }

    fn unsplit(self) -> Self {
        match self {
            Self::MatrixVector { .. } => Self::MatrixVector { parts: 1 },
            Self::Hopper { tiling, .. } => Self::Hopper { tiling, parts: 1 },
            Self::Direct | Self::Pipelined => self,
        }
    }

    /// As [`matmul_bf16_into`], by this plan and no other.
    pub fn matmul_into(
        self,
        stream: &Stream,
        a: &impl DeviceSlice<bf16>,
        b: &impl DeviceSlice<bf16>,
        c: &mut impl DeviceSliceMut<f32>,
        shape: Shape,
    ) -> Result<()> {
        let inputs = (a.as_view(), b.as_view());
        self.run(stream, inputs, c, shape, |c| pipelined(stream, inputs, c, shape))
    }

    /// As [`matmul_to_bf16_into`], by this plan and no other.
    pub fn matmul_to_bf16_into(
        self,
        stream: &Stream,
        a: &impl DeviceSlice<bf16>,
        b: &impl DeviceSlice<bf16>,
        c: &mut impl DeviceSliceMut<bf16>,
        shape: Shape,
    ) -> Result<()> {
        let inputs = (a.as_view(), b.as_view());
        self.run(stream, inputs, c, shape, |c| {
            let mut sums = workspace::take(stream, shape.m * shape.n)?;
            pipelined(stream, inputs, &mut sums, shape)?;
            axis::add_parts(stream, &sums, Output::new(stream, c)?)
        })
    }

    /// `pipelined` is that plan, whose kernel writes only `f32`.
    fn run<T: Pod, C: DeviceSliceMut<T>>(
        self,
        stream: &Stream,
        (a, b): (View<bf16>, View<bf16>),
        c: &mut C,
        shape: Shape,
        pipelined: impl FnOnce(&mut C) -> Result<()>,
    ) -> Result<()> {
        if shape.check([a.len(), b.len(), c.as_view().len()])?.contains(&0) {
            return stream.memset_zeros(c);
        }
        match self {
            Self::MatrixVector { parts } => {
                thin::multiply(stream, (a, b), Output::new(stream, c)?, shape, parts)
            }
            Self::Direct => direct(stream, (a, b), Output::new(stream, c)?, shape),
            Self::Pipelined => pipelined(c),
            Self::Hopper { tiling, parts } if tiling < TILINGS.len() => {
                wgmma::multiply(stream, (a.cast(), b.cast()), c, shape, (tiling, parts))
            }
            Self::Hopper { tiling, .. } => Err(Error::Shape(format!(
                "there are {} tilings, and no number {tiling}",
                TILINGS.len()
            ))),
        }
    }
}

/// Whether `Direct` would be over before the others had got going. The times are microseconds, from an H200.
fn is_direct_quickest(device: &Properties, Shape { m, k, n, b_transposed }: Shape) -> bool {
    /// For each number along k: the wait for loads, and an SM's work on one tile.
    const WAIT: f32 = 0.016;
    const WORK: f32 = 0.006;
    /// To store a tile.
    const STORE: f32 = 0.25;
    /// For the others to start, and to pad one input's rows first.
    const START: f32 = 3.0;
    const COPY: f32 = 8.0;
    /// Up to this k, a result with few columns leaves their boxes too empty to catch up.
    const SHORT_K: usize = 48;

    let tiles = m.div_ceil(DIRECT_SIDE) * n.div_ceil(DIRECT_SIDE);
    let tiles_each = tiles.div_ceil(device.multiprocessors as usize) as f32;
    let time = WAIT * k as f32 + tiles_each * (STORE + WORK * k as f32);
    let b_row_len = if b_transposed { k } else { n };
    let copies = [k, b_row_len].iter().filter(|len| !len.is_multiple_of(8)).count();
    time < START + COPY * copies as f32 || (n <= DIRECT_SIDE && k <= SHORT_K)
}

fn direct(
    stream: &Stream,
    (a, b): (View<bf16>, View<bf16>),
    c: Output,
    shape: Shape,
) -> Result<()> {
    let Shape { m, k, n, b_transposed } = shape;
    // Warps share a tile if the tiles are too few to fill the card, and k has a step for each.
    let tiles = m.div_ceil(DIRECT_SIDE) * n.div_ceil(DIRECT_SIDE);
    let warps = DIRECT_THREADS as usize / 32;
    let to_fill_the_card = 2 * warps * multiprocessors(stream) / tiles;
    let sharers = to_fill_the_card.min(k.div_ceil(16)).next_power_of_two().min(warps);
    let config = covering(tiles, warps / sharers, DIRECT_THREADS);
    let (a, b, sides) = (&a.cast(), &b.cast(), [m, n, k].map(|side| side as u32));
    let (is_transposed, sharers) = (b_transposed.into(), sharers as u32);
    // SAFETY: there are `sharers` warps for each tile, and the shape has been checked.
    unsafe {
        kernels::direct::product(stream, config, a, b, c.target, sides, is_transposed, sharers)
    }
}

/// Copies whichever inputs are not as the pipelined kernel needs them, and runs it.
fn pipelined(
    stream: &Stream,
    (a, b): (View<bf16>, View<bf16>),
    c: &mut impl DeviceSliceMut<f32>,
    Shape { m, k, n, b_transposed }: Shape,
) -> Result<()> {
    let a_copy = repack::aligned::<u16>(stream, a.cast(), (m, k))?;
    let b_copy = match b_transposed {
        true => repack::aligned::<u16>(stream, b.cast(), (n, k))?,
        false => Some(repack::transposed::<u16>(stream, b.cast(), (k, n))?),
    };
    let a = a_copy.as_ref().map_or(a, |copy| copy.as_view().cast());
    let b = b_copy.as_ref().map_or(b, |copy| copy.as_view().cast());
    // The zeros that pad the rows add nothing to a sum.
    let padded = Shape::new(m, k.next_multiple_of(8), n).with_b_transposed();
    TensorKernel::Pipelined.matmul_into(stream, &a, &b, c, padded)
}
