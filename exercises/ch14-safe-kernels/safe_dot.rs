//! This is chapter 6's dot product. It multiplies two lists element by element, and adds all the
//! products to `total[0]`, which starts at 0. It works, if there is a thread for each element.
//!
//! Make it a safe kernel, in a file with the line `#![forbid(unsafe_code)]`, and reach this:
//!
//! `pub fn safe_dot(a: &[f32], b: &[f32], total: &[AtomicF32], block: Block<BLOCK>)`
//!
//! Nothing in that contract promises a thread for each element, so it must work with any number of
//! blocks. Each block may still make only one atomic addition. Unless `a` and `b` are equally long,
//! and `total` has just one element, the launch must be refused.
//!
//! `[1, 2, 3]` and `[4, 5, 6]` give 32.

use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{address_space, kernel, thread};
use kernel_support::safe::{Block, grid_stride};

/// The threads in a block.
const BLOCK: usize = 256;

// TODO: share the elements among however many threads there are, and let the block do the adding up.
/// Adds the dot product of `a` and `b` to `total[0]`.
///
/// # Safety
/// Blocks must have `BLOCK` threads, along x.
#[kernel]
pub unsafe fn safe_dot(a: &[f32], b: &[f32], total: &[AtomicF32]) {
    #[address_space(shared)]
    static mut SUMS: [MaybeUninit<f32>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;

    // A spare thread brings a zero.
    let mut sum = if i < a.len() { a[i] * b[i] } else { 0.0 };
    unsafe { SUMS[thread] = MaybeUninit::new(sum) };

    // In each round, the lower half of the slots that are left adds in the upper half.
    for half in [128, 64, 32, 16, 8, 4, 2, 1] {
        thread::sync_threads();
        if thread < half {
            let partner = thread + half;
            sum += unsafe { SUMS[partner].assume_init() };
            unsafe { SUMS[thread] = MaybeUninit::new(sum) };
        }
    }

    // Thread 0 holds the sum of the whole block.
    if thread == 0 {
        total[0].fetch_add(sum, Relaxed);
    }
}
