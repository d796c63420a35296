//! Matrix products on tensor cores: from `bf16`, added up and stored in `f32`.

use crate::matmul::Shape;
use crate::{covering, is_aligned};
use gpu::cudarc::driver::sys;
use gpu::{DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream, View};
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
    /// `wgmma`, for 9.0 alone.
    Hopper,
}

/// Multiplies with the fastest kernel that suits the shape and the card, which must be of compute
/// capability 8.0 or later. The fast ones need B transposed, k a multiple of 8, and A and B aligned.
pub fn matmul_bf16_into(
    stream: &Stream,
    a: &impl DeviceSlice<bf16>,
    b: &impl DeviceSlice<bf16>,
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let kernel = match stream.device().properties().compute_capability {
        _ if !suits_fast_kernels(shape, &[a.as_view(), b.as_view()]) => TensorKernel::AnyShape,
        (9, 0) => TensorKernel::Hopper,
        _ => TensorKernel::Pipelined,
    };
    kernel.matmul_into(stream, a, b, c, shape)
}

fn suits_fast_kernels<T>(shape: Shape, inputs: &[View<T>]) -> bool {
    shape.b_transposed && shape.k > 0 && shape.k.is_multiple_of(8) && is_aligned(inputs)
}

impl TensorKernel {
    /// As [`matmul_bf16_into`], with this kernel and no other.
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
                if device.is_simulator() {
                    return Err(Error::TooOld(
                        "the simulator does not run Hopper's instructions".into(),
                    ));
                }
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
/// Has the driver describe a matrix for the TMA. Sizes go fastest-changing first.
fn tensor_map(stream: &Stream, matrix: &View<u16>, (rows, k): (usize, usize)) -> Result<TensorMap> {
    stream.check_holds(matrix)?;
    let mut map = sys::CUtensorMap { opaque: [0; 16] };
    // SAFETY: each array has an entry for each of the two dimensions, or for the gap between rows.
    let status = unsafe {
        sys::cuTensorMapEncodeTiled(
            &mut map,
            sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
            2,
            matrix.device_ptr() as *mut _,
            [k as u64, rows as u64].as_ptr(),
            [2 * k as u64].as_ptr(),
            [HOPPER_BOX.1 as u32, HOPPER_BOX.0 as u32].as_ptr(),
            [1, 1].as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            sys::CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B,
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
            sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    };
    let refused =
        |error| Error::Driver { doing: "describe a matrix", reason: format!("{error:?}") };
    status.result().map(|()| TensorMap(map.opaque)).map_err(refused)
}
// ANCHOR_END: tensor_map
