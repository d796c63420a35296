//! The wrapper cut a chunk down to the length of the whole list, and not to what is left of it. That
//! is enough when the list is shorter than a chunk, or is all full chunks. But with 5 numbers, thread 1
//! was lent elements 4 to 7, of which three do not exist.
//!
//! The finding pointed at `running_totals`, which has no `unsafe` and did nothing wrong: Rust checked
//! its indices against a length that was false. Nor was the mistake inside the `unsafe` block, but in
//! the arithmetic before it. So to trust a wrapper, read its whole module.

use chunks::Chunks;
use cuda_std::kernel;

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
            // The last chunk has only what is left.
            let left = self.len - first;
            let count = CHUNK.min(left);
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
