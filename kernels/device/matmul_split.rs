//! The `#[kernel]`s for A·B with k split into parts, in tiles of each shape.

#[path = "matmul/mod.rs"]
mod matmul;

use cuda_std::kernel;
use kernel_support::{for_types, launch_bounds};
use matmul::tiling::{Flat, Large, Small, Tall, Tiling};

/// One part of A·B for each row of blocks, moving one number at a time.
///
/// # Safety
/// Launch a block of `T::THREADS` threads for each tile of C along x, and for each part along y. The
/// parts must cover k, and none may start past its end. `a` must be m×k and `b` k×n, with each of
/// m, n and k from 1 to 2³⁰. `sums` must have room for m×n numbers for each part.
#[for_types(Flat, Small, Tall, Large)]
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn narrow<T: Tiling>(
    a: *const f32,
    b: *const f32,
    sums: *mut f32,
    m: u32,
    n: u32,
    k: u32,
    steps_in_a_part: u32,
) {
    let shape = [m as usize, n as usize, k as usize];
    unsafe { matmul::part::<T, false, 1>((a, b), sums, shape, steps_in_a_part as usize) }
}

/// One part of A·B for each row of blocks, moving four numbers at a time.
///
/// # Safety
/// As for `narrow`. n and k must be multiples of 4, and the matrices start at multiples of 16 bytes.
#[for_types(Flat, Small, Tall, Large)]
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn wide<T: Tiling>(
    a: *const f32,
    b: *const f32,
    sums: *mut f32,
    m: u32,
    n: u32,
    k: u32,
    steps_in_a_part: u32,
) {
    let shape = [m as usize, n as usize, k as usize];
    unsafe { matmul::part::<T, false, 4>((a, b), sums, shape, steps_in_a_part as usize) }
}
