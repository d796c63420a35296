//! The same product, with blocks of 16×16 threads. As given, the kernel has every thread read a whole
//! row and a whole column from global memory. Bring A and B through shared memory, a 16×16 tile of
//! each at a time, so that a block reads each number only once.
//!
//! None of m, n and k need be a multiple of 16. `[[1, 2]]` times `[[3], [4]]` is `[[11]]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// # Safety
/// Blocks must be 16×16. `c` must have room for `m * n` numbers.
#[kernel]
pub unsafe fn tiled(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    #[address_space(shared)]
    static mut OF_A: [[MaybeUninit<f32>; 16]; 16] = [[MaybeUninit::uninit(); 16]; 16];
    #[address_space(shared)]
    static mut OF_B: [[MaybeUninit<f32>; 16]; 16] = [[MaybeUninit::uninit(); 16]; 16];

    let (x, y) = (thread::thread_idx_x() as usize, thread::thread_idx_y() as usize);
    let (column, row) = thread::index_2d().as_::<usize>().into_tuple();
    // Past an edge, these give zero.
    let from_a = |i: usize| if row < m && i < k { a[row * k + i] } else { 0.0 };
    let from_b = |i: usize| if i < k && column < n { b[i * n + column] } else { 0.0 };
    let mut sum = 0.0;
    // TODO: go along k 16 at a time, through the two tiles.
    for i in 0..k {
        sum += from_a(i) * from_b(i);
    }
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = sum };
    }
}
