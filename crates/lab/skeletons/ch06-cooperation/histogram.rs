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

/// How many bins there are.
const DECADES: usize = 10;

/// The bin for an age. The last also takes everyone older.
fn bin_for(age: u8) -> usize {
    let decade = usize::from(age / 10);
    decade.min(DECADES - 1)
}

/// Adds to `counts` how many of the `ages` fall in each decade.
///
/// # Safety
/// Launch a thread for each age, along x, in blocks of at least 32 threads.
#[kernel]
pub unsafe fn histogram(ages: &[u8], counts: &[AtomicU32]) {
    #[address_space(shared)]
    static mut BINS: [MaybeUninit<u32>; DECADES] = [MaybeUninit::uninit(); DECADES];

    // Adds 1 to one of the block's own bins, atomically. The bin must already hold a number.
    let count_in = |bin: usize| {
        let address = unsafe { &raw mut BINS[bin] }.cast::<u32>();
        let counter = unsafe { AtomicU32::from_ptr(address) };
        counter.fetch_add(1, Relaxed);
    };

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;

    // TODO: clear the block's bins, count in them, and then add them to `counts`.
    if i < ages.len() {
        let bin = bin_for(ages[i]);
        counts[bin].fetch_add(1, Relaxed);
    }
}
