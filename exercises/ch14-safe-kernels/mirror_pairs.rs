//! Pair each element of a list with its mirror image: the first with the last, the second with the
//! last but one, and so on. In place, the front one of each pair becomes `front + back`, and the back
//! one becomes `front - back`. An element with no partner stays as it is.
//!
//! The safe code that does this is written. Write the method `mine`, which lends a thread its pair.
//! It must be *sound*: whatever safe code does with it, no reference may point outside the list, and
//! no two may point to the same element.
//!
//! That must hold for a list of any length, and for grids and blocks of one, two or three dimensions.
//! A launch has a thread for each pair, and may have many more, but fewer than 2³².
//!
//! `[9, 7, 5, 2, 1]` becomes `[10, 9, 5, 5, 8]`.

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
            // TODO: lend this thread its pair, if it has one. Say why your `unsafe` is sound.
            todo!()
        }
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
