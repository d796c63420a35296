//! One kernel for several types.

// ANCHOR: kernel
use core::mem::MaybeUninit;
use core::ops::AddAssign;
use cuda_std::{address_space, bf16, kernel, thread};
use kernel_support::for_types;

const BLOCK: usize = 32;

/// Gives each block the total of its part of `numbers`.
///
/// # Safety
/// Launch blocks of `BLOCK` threads, along x only. `totals` needs room for one number a block.
#[for_types(u32, f32, bf16)]
#[kernel]
pub unsafe fn total<T: Copy + Default + AddAssign>(numbers: &[T], totals: *mut T) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<T>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    let i = thread::index_1d() as usize;
    let slot = thread::thread_idx_x() as usize;
    let number = if i < numbers.len() { numbers[i] } else { T::default() };
    unsafe { TILE[slot] = MaybeUninit::new(number) };
    thread::sync_threads();

    if slot == 0 {
        let mut sum = T::default();
        for other in 0..BLOCK {
            sum += unsafe { TILE[other].assume_init() };
        }
        unsafe { *totals.add(thread::block_idx_x() as usize) = sum };
    }
}
// ANCHOR_END: kernel
