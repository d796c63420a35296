//! Clear, count, hand in, with a barrier between each step and the next. Shared memory starts with
//! leftovers, so the clearing is needed. The block's own bins still need atomics, since its threads
//! share them; but those are served inside the multiprocessor, and other blocks never wait for them.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{address_space, kernel, thread};

/// # Safety
/// Launch along x, with at least 10 threads in a block.
#[kernel]
pub unsafe fn histogram(ages: &[u8], counts: &[AtomicU32]) {
    #[address_space(shared)]
    static mut BINS: [MaybeUninit<u32>; 10] = [MaybeUninit::uninit(); 10];
    // Adds 1 to one of the block's own bins, atomically.
    let count_in = |decade: usize| {
        unsafe { AtomicU32::from_ptr((&raw mut BINS[decade]).cast()) }.fetch_add(1, Relaxed);
    };

    let (t, i) = (thread::thread_idx_x() as usize, thread::index_1d() as usize);
    if t < 10 {
        unsafe { BINS[t] = MaybeUninit::new(0) };
    }
    thread::sync_threads(); // all are clear
    if i < ages.len() {
        count_in(usize::from(ages[i] / 10).min(9));
    }
    thread::sync_threads(); // all have counted
    if t < 10 {
        counts[t].fetch_add(unsafe { BINS[t].assume_init() }, Relaxed);
    }
}
