//! `Chunks` is a home-made wrapper. It cuts a list into chunks of four, and lends each thread its own
//! as an ordinary `&mut [u32]`. With it, safe code turns each chunk into its running totals.
//!
//! Its author claims that it is *sound*: that no safe code can misuse memory through it, for a list of
//! any length, in any launch along x only with fewer than 2³² threads. It passed the author's tests,
//! but the claim is false.
//!
//! Try to find the hole by reading, and then run the check. Mend the wrapper, and leave
//! `running_totals` and the kernel as they are. Every number must still belong to a chunk.
//!
//! `[1, 2, 3, 4, 5, 6, 7, 8]` becomes `[1, 3, 6, 10, 5, 11, 18, 26]`, and `[1, 2]` becomes `[1, 3]`.

use chunks::Chunks;
use cuda_std::kernel;

// TODO: the hole is somewhere in this module.
/// The wrapper has a module of its own, so that no other code can reach its fields.
mod chunks {
    use core::slice;
    use cuda_std::thread;

    /// The numbers in a full chunk.
    pub const CHUNK: usize = 4;

    /// A list that is cut into chunks, of which thread `i` owns chunk `i`.
    pub struct Chunks {
        start: *mut u32,
        len: usize,
    }

    impl Chunks {
        /// Wraps a list.
        ///
        /// # Safety
        /// `start` must point to `len` numbers. While the wrappers last, they must be the only way to
        /// reach those numbers, and each thread may make only one, of the same list. The launch must be
        /// along x only, with fewer than 2³² threads.
        pub unsafe fn new(start: *mut u32, len: usize) -> Self {
            Self { start, len }
        }

        /// This thread's chunk. A spare thread gets `None`.
        pub fn mine(&mut self) -> Option<&mut [u32]> {
            let first = thread::index_1d() as usize * CHUNK;
            if first >= self.len {
                return None;
            }
            let count = CHUNK.min(self.len);
            // SAFETY: the chunk is inside the list, and no other thread has any of it. It borrows
            // `self`, so this thread cannot hold it twice.
            Some(unsafe { slice::from_raw_parts_mut(self.start.add(first), count) })
        }
    }
}

/// Replaces each number of this thread's chunk with the chunk's total so far.
fn running_totals(mut list: Chunks) {
    let Some(chunk) = list.mine() else { return };
    for i in 1..chunk.len() {
        chunk[i] += chunk[i - 1];
    }
}

/// Turns each chunk of `numbers` into its running totals, with a thread for each chunk.
///
/// # Safety
/// `numbers` must point to `len` numbers. The launch must be along x only, with fewer than 2³²
/// threads.
#[kernel]
pub unsafe fn hunt_hole(numbers: *mut u32, len: usize) {
    // SAFETY: the launch promises what `new` asks, and this is the thread's only wrapper.
    let list = unsafe { Chunks::new(numbers, len) };
    running_totals(list);
}
