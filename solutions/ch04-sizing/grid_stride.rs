//! Each thread starts at its own index, and steps by the number of threads in the whole grid. So on
//! every turn a warp reads 32 neighbours, and memory serves those in one go. Giving each thread a
//! run of its own would also be right, but a warp would then read from 32 distant places.

use cuda_std::{kernel, thread};

/// Multiplies any number of numbers by `factor`, with any number of threads.
///
/// # Safety
/// Launch along x only. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn grid_stride(input: &[f32], factor: f32, output: *mut f32) {
    // The stride is the number of threads in the whole grid.
    let stride = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
    let first = thread::index_1d() as usize;
    for i in (first..input.len()).step_by(stride) {
        unsafe { *output.add(i) = factor * input[i] };
    }
}
