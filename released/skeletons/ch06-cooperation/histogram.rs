//! Count people by decade: ages 0 to 9 go in bin 0, 10 to 19 in bin 1, and so on; everyone of 90 or
//! more goes in bin 9. Add to `counts`, which starts at zero. There is a thread for each age, and
//! blocks have at least 32 threads.
//!
//! As given, the kernel is right, and sends every thread to the same ten places in global memory. Count
//! in shared memory, so that each block makes at most ten global atomics.
//!
//! `[4, 15, 17, 103]` gives `[1, 2, 0, 0, 0, 0, 0, 0, 0, 1]`.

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
    // TODO: clear the block's bins, count in them, and then add them to `counts`.
    if i < ages.len() {
        counts[usize::from(ages[i] / 10).min(9)].fetch_add(1, Relaxed);
    }
}
