//! The `#[kernel]`s for A·Bᵀ in large tiles.

#[path = "matmul/mod.rs"]
mod matmul;

use cuda_std::kernel;
use kernel_support::launch_bounds;
use matmul::tiling::{Large, Tiling};

/// C = A·Bᵀ, moving one number at a time to and from global memory.
///
/// # Safety
/// Launch a block of `Large::THREADS` threads for each `Large` tile of C, along x. `a` must be m×k,
/// `b` n×k and `c` m×n, with each of m, n and k from 1 to 2³⁰.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn tuned_narrow(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    let shape = [m as usize, n as usize, k as usize];
    unsafe { matmul::product::<Large, true, 1>(a, b, c, shape) }
}

/// C = A·Bᵀ, moving four numbers at a time to and from global memory.
///
/// # Safety
/// Launch a block of `Large::THREADS` threads for each `Large` tile of C, along x. `a` must be m×k,
/// `b` n×k and `c` m×n, with each of m, n and k from 1 to 2³⁰.
/// n and k must be multiples of 4, and the matrices start at multiples of 16 bytes.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn tuned_wide(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    let shape = [m as usize, n as usize, k as usize];
    unsafe { matmul::product::<Large, true, 4>(a, b, c, shape) }
}
