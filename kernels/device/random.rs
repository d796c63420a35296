//! Random numbers, made where they are needed.

#[path = "common/uniform.rs"]
mod uniform;

use cuda_std::{kernel, thread};

/// Fills `output` with numbers in [0, 1). Any launch shape gives the same numbers.
///
/// # Safety
/// `output` must have room for `len` numbers, and the launch must be along x, with fewer than 2³²
/// threads.
#[kernel]
pub unsafe fn fill_uniform(seed: u64, output: *mut f32, len: usize) {
    let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
    let mut i = thread::index_1d() as usize;
    while i < len {
        unsafe { *output.add(i) = uniform::uniform(seed, i as u64) };
        i += threads;
    }
}
