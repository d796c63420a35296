//! A kernel for chapter 7's quiz. It is wrong on purpose.

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};

/// A 2×k matrix times a k×2 one, through tiles of 2×2, without the second barrier.
///
/// # Safety
/// Launch one block of 2×2 threads. Only a `k` of 2 is safe. `c` must have room for 4 numbers.
// ANCHOR: one_barrier
#[kernel]
pub unsafe fn small_tiles(a: &[f32], b: &[f32], c: *mut f32, k: usize) {
    type Tile = [[f32; 2]; 2];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<Tile>();
    let b_tile = (&raw mut B_TILE).cast::<Tile>();

    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let mut accumulator = 0.0;
    for start in (0..k).step_by(2) {
        unsafe {
            (*a_tile)[y][x] = a[y * k + start + x];
            (*b_tile)[y][x] = b[(start + y) * 2 + x];
        }
        thread::sync_threads();
        for depth in 0..2 {
            let from_a = unsafe { (*a_tile)[y][depth] };
            let from_b = unsafe { (*b_tile)[depth][x] };
            accumulator = GpuFloat::mul_add(from_a, from_b, accumulator);
        }
    }
    unsafe { *c.add(y * 2 + x) = accumulator };
}
// ANCHOR_END: one_barrier
