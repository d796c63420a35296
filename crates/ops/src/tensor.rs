//! Chapter 12's products on tensor cores: from `bf16`, added up and stored in `f32`.

use crate::Shape;
use crate::{covering, is_aligned};
use gpu::{DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream, Swizzle, View};
use half::bf16;
use kernels::shapes::{AMPERE_SHARED, AMPERE_THREADS, AMPERE_TILE};
use kernels::shapes::{HOPPER_BOX, HOPPER_SHARED, HOPPER_SQUARE, HOPPER_THREADS};
use kernels::tensor_map::TensorMap;

/// The kernels, slowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TensorKernel {
    /// Any shape, at a small fraction of the others' speed.
    AnyShape,
    /// `mma.sync`, for compute capability 8.0 and later.
    Pipelined,
    /// `wgmma`, for 9.0 alone, and the simulator.
    Hopper,
}

fn suits_fast_kernels<T>(shape: Shape, inputs: &[View<T>]) -> bool {
    shape.b_transposed && shape.k > 0 && shape.k.is_multiple_of(8) && is_aligned(inputs)
}

impl TensorKernel {
    /// As [`matmul_bf16_into`](crate::matmul_bf16_into), with this kernel and no other.
    pub fn matmul_into(
        self,
        stream: &Stream,
        a: &impl DeviceSlice<bf16>,
        b: &impl DeviceSlice<bf16>,
        c: &mut impl DeviceSliceMut<f32>,
        shape: Shape,
    ) -> Result<()> {
        let (a, b) = (&a.as_view().cast::<u16>(), &b.as_view().cast::<u16>());
        shape.check([a.len(), b.len(), c.as_view().len()])?;
        let Shape { m, k, n, b_transposed } = shape;
        if m * n == 0 {
            return Ok(());
        } else if self != Self::AnyShape && !suits_fast_kernels(shape, &[*a, *b]) {
            return Err(Error::Shape(format!(
                "the {self:?} kernel needs B transposed, k a multiple of 8 and A and B aligned to 16 \
                 bytes, and was given {shape:?}"
            )));
        }
        let tiles = |(rows, columns): (usize, usize)| m.div_ceil(rows) * n.div_ceil(columns);
        // SAFETY: the shape has been checked, and each launch is as its kernel asks.
        match self {
            Self::AnyShape => unsafe {
                let config = covering(tiles((16, 8)), 4, 4 * 32);
                kernels::ampere::any_shape(stream, config, a, b, c, m, n, k, b_transposed.into())
            },
            Self::Pipelined => unsafe {
                // ANCHOR: launch_pipelined
                let config = covering(tiles(AMPERE_TILE), 1, AMPERE_THREADS);
                let config = config.with_large_shared_mem(AMPERE_SHARED as u32);
                kernels::ampere::pipelined(stream, config, a, b, c, m, n, k)
                // ANCHOR_END: launch_pipelined
            },
            Self::Hopper => unsafe {
                let device = stream.device();
                // This refuses another card before the driver is asked for a map.
                device.embedded_module(&kernels::hopper::CODE)?;
                // ANCHOR: launch_hopper
                let pairs = device.properties().multiprocessors as usize / 2;
                let blocks = 2 * tiles((HOPPER_SQUARE, HOPPER_SQUARE)).min(pairs.max(1)) as u32;
                let config = LaunchConfig::new(blocks, HOPPER_THREADS);
                let config = config.with_large_shared_mem(HOPPER_SHARED as u32);
                let (a, b) = (tensor_map(stream, a, (m, k))?, tensor_map(stream, b, (n, k))?);
                kernels::hopper::product(stream, config, a, b, c, m, n, k)
                // ANCHOR_END: launch_hopper
            },
        }
    }
}

// ANCHOR: tensor_map
/// Describes a matrix to the TMA.
fn tensor_map(stream: &Stream, matrix: &View<u16>, (rows, k): (usize, usize)) -> Result<TensorMap> {
    let (box_rows, box_k) = HOPPER_BOX;
    let map = stream.tensor_map(matrix, [rows, k], [box_rows, box_k], Swizzle::Bytes128)?;
    Ok(TensorMap(map))
}
// ANCHOR_END: tensor_map
