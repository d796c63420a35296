//! Multiply two lists element by element, and add all the products to `total[0]`, which starts at 0.
//! Blocks have 256 threads, and there is a thread for each element.
//!
//! As given, the kernel is right, and makes every thread queue for one atomic. Add up within the block
//! first, so that each block needs only one.
//!
//! `[1, 2, 3]` and `[4, 5, 6]` give 32.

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
    let sum = if i < a.len() { a[i] * b[i] } else { 0.0 };

    // TODO: combine the block's sums, and let one thread add the result.
    total[0].fetch_add(sum, Relaxed);
}
