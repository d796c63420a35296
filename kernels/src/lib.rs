//! A launcher for each kernel in `kernels/device/`, with the kernel's own name and parameters.
//!
//! The kernels themselves are here only as PTX.

#[path = "../device/common/cells.rs"]
pub mod cells;
#[path = "../device/common/decoding.rs"]
pub mod decoding;
#[path = "../device/common/filter.rs"]
pub mod filter;
#[path = "../device/common/heads.rs"]
pub mod heads;
#[path = "../device/common/holding.rs"]
pub mod holding;
#[path = "../device/common/jobs.rs"]
pub mod jobs;
#[path = "../device/common/layer.rs"]
pub mod layer;
#[path = "../device/common/merge_path.rs"]
pub mod merge_path;
#[path = "../device/common/particle.rs"]
pub mod particle;
#[path = "../device/common/plan.rs"]
pub mod plan;
#[path = "../device/common/ranked.rs"]
pub mod ranked;
#[path = "../device/common/shapes.rs"]
pub mod shapes;
#[path = "../device/common/stack.rs"]
pub mod stack;
#[path = "../device/common/stir.rs"]
pub mod stir;
#[path = "../device/common/tensor_map.rs"]
pub mod tensor_map;
#[path = "../device/common/tensor_tiling.rs"]
pub mod tensor_tiling;
#[path = "../device/common/tiling.rs"]
pub mod tiling;
#[path = "../device/common/uniform.rs"]
pub mod uniform;

include!(concat!(env!("OUT_DIR"), "/launchers.rs"));

macro_rules! plain_data {
    ($($ty:ty),*) => {$(
        // SAFETY: each is `repr(C)`, and holds only numbers, with no padding.
        unsafe impl bytemuck::Zeroable for $ty {}
        unsafe impl bytemuck::Pod for $ty {}
    )*};
}
plain_data!(cells::Cells, particle::Particle, plan::Plan, tensor_map::TensorMap);
