//! Clear, count, hand in, with a barrier between each step and the next. Shared memory starts with
//! leftovers, so the clearing is needed. The block's own bins still need atomics, since its threads
//! share them; but those are served inside the multiprocessor, and other blocks never wait for them.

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

    // 1. Clear: each of the first ten threads sets one bin to zero.
    if thread < DECADES {
        unsafe { BINS[thread] = MaybeUninit::new(0) };
    }
    thread::sync_threads(); // all are clear

    // 2. Count: each thread that has an age adds 1 to its bin.
    if i < ages.len() {
        let bin = bin_for(ages[i]);
        count_in(bin);
    }
    thread::sync_threads(); // all have counted

    // 3. Hand in: the same ten threads each add one bin to the grid's counts.
    if thread < DECADES {
        let count = unsafe { BINS[thread].assume_init() };
        counts[thread].fetch_add(count, Relaxed);
    }
}
