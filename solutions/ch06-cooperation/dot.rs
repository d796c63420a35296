//! It is the chapter's tree, with a product at each leaf. A spare thread brings a zero and attends
//! every barrier. The barrier is outside the `if`, and comes before each round's reads; within a
//! round, the slots that are read and those that are written are different.

use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{address_space, kernel, thread};

/// The threads in a block.
const BLOCK: usize = 256;

/// Adds the dot product of `a` and `b` to `total[0]`.
///
/// # Safety
/// Blocks must have `BLOCK` threads, along x.
#[kernel]
pub unsafe fn dot(a: &[f32], b: &[f32], total: &[AtomicF32]) {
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
