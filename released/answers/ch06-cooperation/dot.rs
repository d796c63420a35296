//! It is the chapter's tree, with a product at each leaf. A spare thread brings a zero and attends
//! every barrier. The barrier is outside the `if`, and comes before each round's reads; within a
//! round, the slots that are read and those that are written are different.

use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{address_space, kernel, thread};

/// # Safety
/// Blocks must have 256 threads, along x.
#[kernel]
pub unsafe fn dot(a: &[f32], b: &[f32], total: &[AtomicF32]) {
    #[address_space(shared)]
    static mut SUMS: [MaybeUninit<f32>; 256] = [MaybeUninit::uninit(); 256];

    let (t, i) = (thread::thread_idx_x() as usize, thread::index_1d() as usize);
    let mut sum = if i < a.len() { a[i] * b[i] } else { 0.0 };
    unsafe { SUMS[t] = MaybeUninit::new(sum) };
    for half in [128, 64, 32, 16, 8, 4, 2, 1] {
        thread::sync_threads();
        if t < half {
            sum += unsafe { SUMS[t + half].assume_init() };
            unsafe { SUMS[t] = MaybeUninit::new(sum) };
        }
    }
    if t == 0 {
        total[0].fetch_add(sum, Relaxed);
    }
}
