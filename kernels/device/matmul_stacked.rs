//! The `#[kernel]`s for a stack of products in one launch.

#[path = "matmul/mod.rs"]
mod matmul;
#[path = "common/stack.rs"]
mod stack;

use cuda_std::{kernel, thread};
use kernel_support::{for_types, launch_bounds};
use matmul::tiling::{Large, Small, Tiling};
use stack::Products;

// ANCHOR: one_of_stack
/// Finds this block's three matrices, and then does as one product's kernel would.
///
/// # Safety
/// As for `narrow`, or if `WIDTH` is 4, as for `wide`.
#[inline(always)]
unsafe fn one_of_stack<T: Tiling, const WIDTH: usize>(
    a: *const f32,
    b: *const f32,
    c: *mut f32,
    stack: &Products,
) {
    // A grid has at most 65,535 rows of blocks, so a taller stack goes on along z.
    let number = thread::block_idx_z() * thread::grid_dim_y() + thread::block_idx_y();
    let outer = (number / stack.sides[1]) as usize;
    let inner = (number % stack.sides[1]) as usize;
    if outer >= stack.sides[0] as usize {
        return;
    }
    let m = stack.m as usize;
    let n = stack.n as usize;
    let k = stack.k as usize;
    let a_number = outer * stack.a_strides[0] as usize + inner * stack.a_strides[1] as usize;
    let b_number = outer * stack.b_strides[0] as usize + inner * stack.b_strides[1] as usize;
    unsafe {
        let own_a = a.add(a_number * m * k);
        let own_b = b.add(b_number * k * n);
        let own_c = c.add(number as usize * m * n);
        matmul::product::<T, false, WIDTH>(own_a, own_b, own_c, [m, n, k]);
    }
}
// ANCHOR_END: one_of_stack

/// A·B for each pair, moving one number at a time.
///
/// # Safety
/// Launch a block of `T::THREADS` threads for each tile of one C along x, and for each product along y
/// and z. `stack` must describe the buffers, with each of m, n and k from 1 to 2³⁰.
#[for_types(Small, Large)]
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn narrow<T: Tiling>(a: *const f32, b: *const f32, c: *mut f32, stack: Products) {
    unsafe { one_of_stack::<T, 1>(a, b, c, &stack) }
}

/// A·B for each pair, moving four numbers at a time.
///
/// # Safety
/// As for `narrow`. n and k must be multiples of 4, and the buffers start at multiples of 16 bytes.
#[for_types(Small, Large)]
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn wide<T: Tiling>(a: *const f32, b: *const f32, c: *mut f32, stack: Products) {
    unsafe { one_of_stack::<T, 4>(a, b, c, &stack) }
}
