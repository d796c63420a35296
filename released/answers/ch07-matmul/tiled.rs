//! Each number that a block fetches is used by 16 threads, so global memory is read a sixteenth as
//! often. A thread with no element of C still fetches its share and attends both barriers. The zeros
//! past an edge add nothing, so the inner loop needs no guard.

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
    for start in (0..k).step_by(16) {
        unsafe { OF_A[y][x] = MaybeUninit::new(from_a(start + x)) };
        unsafe { OF_B[y][x] = MaybeUninit::new(from_b(start + y)) };
        thread::sync_threads(); // both are full
        for i in 0..16 {
            sum += unsafe { OF_A[y][i].assume_init() * OF_B[i][x].assume_init() };
        }
        thread::sync_threads(); // all have finished with them
    }
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = sum };
    }
}
