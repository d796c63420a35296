//! The library's `#[kernel]`s for A·B on Hopper's tensor cores, one for each tiling.

#[path = "common/jobs.rs"]
mod jobs;
#[path = "common/tensor_map.rs"]
mod tensor_map;
#[path = "wgmma/mod.rs"]
mod wgmma;

use jobs::{Target, TensorProduct};
use tensor_map::TensorMap;
use wgmma::tensor_tiling::TILINGS;

kernel_support::requires!(sm_90a);

wgmma::kernels! {
    along_n: true;
    tile_128x256: TILINGS[0],
    tile_128x192: TILINGS[1],
    tile_128x128: TILINGS[2],
    tile_128x64: TILINGS[3],
    tile_64x128: TILINGS[4],
    tile_64x64: TILINGS[5],
}
