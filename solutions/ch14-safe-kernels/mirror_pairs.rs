//! The wrapper is sound because of three facts. Each thread has a number of its own, since all three
//! axes of the grid and of the block go into it. Only numbers below `len / 2` get a pair, so every
//! `front` is in the first half and every `back` in the second. And `mine` takes `&mut self`, so a
//! thread cannot ask again while it holds its pair.
//!
//! `len / 2` rounds down, which leaves out the middle element. It is its own mirror image, and two
//! `&mut` to one element are forbidden even within one thread. The guard comes before the subtraction,
//! so an empty list is no trouble. `cuda_std`'s `thread::index()` gives the same number as `number`.

use cuda_std::kernel;
use pairs::Pairs;

/// The wrapper has a module of its own, so that no other code can reach its fields.
mod pairs {
    use cuda_std::thread;

    /// A list in which each element is paired with its mirror image, and a thread owns one pair.
    pub struct Pairs {
        start: *mut i32,
        len: usize,
    }

    impl Pairs {
        /// Wraps a list.
        ///
        /// # Safety
        /// `start` must point to `len` numbers. While the wrappers last, they must be the only way to
        /// reach those numbers, and each thread may make only one, of the same list. The launch must
        /// have fewer than 2³² threads.
        pub unsafe fn new(start: *mut i32, len: usize) -> Self {
            Self { start, len }
        }

        /// This thread's pair, with the one nearer the front first. A spare thread gets `None`.
        pub fn mine(&mut self) -> Option<(&mut i32, &mut i32)> {
            let front = number();
            if front >= self.len / 2 {
                return None;
            }
            let back = self.len - 1 - front;
            // SAFETY: `front < back < len`, and no other thread has either. They borrow `self`, so
            // this thread cannot hold them twice.
            unsafe { Some((&mut *self.start.add(front), &mut *self.start.add(back))) }
        }
    }

    /// This thread's number among all the threads of a launch of any shape.
    fn number() -> usize {
        // Count the blocks before this one: whole layers, then whole rows, then along its own row.
        let block_row = thread::block_idx_z() * thread::grid_dim_y() + thread::block_idx_y();
        let block = block_row * thread::grid_dim_x() + thread::block_idx_x();

        // Count the threads before this one in its block, in the same way.
        let thread_row = thread::thread_idx_z() * thread::block_dim_y() + thread::thread_idx_y();
        let in_block = thread_row * thread::block_dim_x() + thread::thread_idx_x();

        let block_threads = thread::block_dim_x() * thread::block_dim_y() * thread::block_dim_z();
        (block * block_threads + in_block) as usize
    }
}

/// Replaces this thread's pair with its sum and its difference.
fn sum_and_difference(mut list: Pairs) {
    let Some((front, back)) = list.mine() else { return };
    let sum = *front + *back;
    let difference = *front - *back;
    *front = sum;
    *back = difference;
}

/// Replaces each pair of `numbers` with its sum and its difference, with a thread for each pair.
///
/// # Safety
/// `numbers` must point to `len` numbers. The launch must have fewer than 2³² threads.
#[kernel]
pub unsafe fn mirror_pairs(numbers: *mut i32, len: usize) {
    // SAFETY: the launch promises what `new` asks, and this is the thread's only wrapper.
    let list = unsafe { Pairs::new(numbers, len) };
    sum_and_difference(list);
}
