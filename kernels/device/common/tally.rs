//! A block's own counters, in shared memory.

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{address_space, thread};

// ANCHOR: tally
/// How many counters a block has: enough for 32 copies of 256 bins.
const WORDS: usize = 8192;

/// `COPIES` counters for each bin, side by side, so that neighbouring lanes use different banks.
pub struct Tally<const COPIES: usize> {
    counters: &'static [AtomicU32; WORDS],
}

impl<const COPIES: usize> Tally<COPIES> {
    /// Adds 1 to this thread's copy of `bin`.
    #[inline(always)]
    pub fn count(&self, bin: usize) {
        let first_copy = bin * COPIES;
        let my_copy = thread::thread_idx_x() as usize % COPIES;
        self.counters[first_copy + my_copy].fetch_add(1, Relaxed);
    }
}
// ANCHOR_END: tally

// ANCHOR: clear_and_hand_in
impl<const COPIES: usize> Tally<COPIES> {
    /// Clears the counters, and waits for the block.
    ///
    /// # Safety
    /// Every thread of a block along x must call this, once, and later `hand_in`.
    #[inline(always)]
    pub unsafe fn new() -> Self {
        #[address_space(shared)]
        static mut COUNTERS: [MaybeUninit<u32>; WORDS] = [MaybeUninit::uninit(); WORDS];

        // There are more counters than threads, so each thread clears several.
        let mut word = thread::thread_idx_x() as usize;
        while word < WORDS {
            unsafe { COUNTERS[word] = MaybeUninit::new(0) };
            word += thread::block_dim_x() as usize;
        }
        thread::sync_threads();
        // From here on the counters hold numbers, and are touched only by atomics.
        let counters = unsafe { &*(&raw const COUNTERS).cast() };
        Self { counters }
    }

    /// Waits for the block, and adds each bin's copies to `counts`.
    #[inline(always)]
    pub fn hand_in(self, counts: &[AtomicU32]) {
        thread::sync_threads();
        let mut bin = thread::thread_idx_x() as usize;
        while bin < WORDS / COPIES {
            let count = &counts[bin];
            let mut sum = 0;
            for turn in 0..COPIES {
                // Each lane starts at a different copy, or they would all be in one bank.
                let copy = (bin ^ turn) % COPIES;
                sum += self.counters[bin * COPIES + copy].load(Relaxed);
            }
            count.fetch_add(sum, Relaxed);
            bin += thread::block_dim_x() as usize;
        }
    }
}
// ANCHOR_END: clear_and_hand_in
