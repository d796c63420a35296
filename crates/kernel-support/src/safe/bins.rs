//! Counters in shared memory.

use super::During;
use super::block::{Block, Crossing};
use core::marker::PhantomData;
use core::ops::Deref;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// `LEN` counters in shared memory, which start at zero. Any thread may add to any of them, and a
/// barrier makes them [`Counts`].
pub struct Bins<'launch, const LEN: usize> {
    counters: *mut [u32; LEN],
    during: During<'launch>,
}

/// Bins that every thread has finished adding to, and any may read: `counts[bin]`.
pub struct Counts<'launch, const LEN: usize>(Bins<'launch, LEN>);

impl<const LEN: usize> Bins<'_, LEN> {
    /// # Safety
    /// Every thread of the block must call it, before any of the kernel's own code. `counters` must
    /// be shared memory that nothing else uses.
    #[inline(always)]
    pub(super) unsafe fn cleared<const X: usize, const Y: usize>(
        counters: *mut [u32; LEN],
        block: &Block<X, Y>,
    ) -> Self {
        for (_, bin) in block.cells::<1, LEN>() {
            // SAFETY: this bin falls to this thread alone.
            unsafe { (*counters)[bin] = 0 };
        }
        block.roll_call();
        Self { counters, during: PhantomData }
    }

    /// Adds to a bin atomically, and gives what it held before. It wraps. Past the last bin, it panics.
    #[inline(always)]
    #[track_caller]
    pub fn add(&self, bin: usize, amount: u32) -> u32 {
        // SAFETY: until the next barrier, every thread touches the counters only by atomics.
        let counter = unsafe { AtomicU32::from_ptr(&raw mut (*self.counters)[bin]) };
        counter.fetch_add(amount, Relaxed)
    }
}

// SAFETY: once every thread has given up its `Bins`, nobody is adding.
unsafe impl<'launch, const LEN: usize> Crossing for Bins<'launch, LEN> {
    type After = Counts<'launch, LEN>;

    #[inline(always)]
    unsafe fn cross(self) -> Self::After {
        Counts(self)
    }
}

// SAFETY: nothing ever writes them again.
unsafe impl<const LEN: usize> Crossing for Counts<'_, LEN> {
    type After = Self;

    #[inline(always)]
    unsafe fn cross(self) -> Self {
        self
    }
}

impl<const LEN: usize> Deref for Counts<'_, LEN> {
    type Target = [u32; LEN];

    #[inline(always)]
    fn deref(&self) -> &[u32; LEN] {
        let Self(bins) = self;
        // SAFETY: they are written, and never will be again.
        unsafe { &*bins.counters }
    }
}
