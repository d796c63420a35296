//! Outputs that are lists. Each type is one way to share the elements out.

use super::place::{Steps, along_x, block_dim, block_idx, grid_dim, thread_idx};
use super::slot::{Slot, Whole, WriteOnly};

/// An output of which thread `i` owns element `i`.
///
/// Its contract: a launch along x only, with a thread for each element.
pub struct PerThread<'launch, T, Mode = WriteOnly>(pub(super) Whole<'launch, T, Mode>);

impl<'launch, T, Mode> PerThread<'launch, T, Mode> {
    /// This thread's element. A spare thread gets `None`.
    #[inline(always)]
    pub fn slot(&self) -> Option<Slot<'launch, T, Mode>> {
        // SAFETY: in a launch along x only, no two threads have the same number along x.
        unsafe { self.0.claim(0, along_x()) }
    }
}

/// An output whose elements the grid's threads take in turn.
///
/// Its contract: a launch along x only, of any size.
pub struct GridStride<'launch, T, Mode = WriteOnly>(pub(super) Whole<'launch, T, Mode>);

impl<'launch, T, Mode> GridStride<'launch, T, Mode> {
    /// This thread's elements.
    #[inline(always)]
    pub fn slots(&self) -> impl Iterator<Item = Slot<'launch, T, Mode>> {
        let threads = grid_dim().x * block_dim().x;
        let mut mine = Steps { first: along_x(), step: threads, end: self.len() };
        // SAFETY: index `i` falls to thread `i % threads` alone.
        core::iter::from_fn(move || unsafe { self.0.claim(0, mine.next()?) })
    }
}

/// An output of which block `i` owns element `i`, and its first thread writes it.
///
/// Its contract: a grid along x only, with a block for each element.
pub struct PerBlock<'launch, T, Mode = WriteOnly>(pub(super) Whole<'launch, T, Mode>);

impl<'launch, T, Mode> PerBlock<'launch, T, Mode> {
    /// The index of this block's element, for all its threads. A spare block gets `None`.
    #[inline(always)]
    pub fn index(&self) -> Option<usize> {
        let index = block_idx().x;
        if index < self.len() { Some(index) } else { None }
    }

    /// This block's element, for its first thread. All others get `None`.
    #[inline(always)]
    pub fn slot(&self) -> Option<Slot<'launch, T, Mode>> {
        let thread = thread_idx();
        if thread.x + thread.y + thread.z > 0 {
            return None;
        }
        // SAFETY: one thread of a block gets here, and the grid is along x only.
        unsafe { self.0.claim(0, block_idx().x) }
    }
}

macro_rules! lengths {
    ($($list:ident),*) => {$(
        impl<T, Mode> $list<'_, T, Mode> {
            /// How many elements the whole output has.
            #[inline(always)]
            pub fn len(&self) -> usize {
                self.0.columns
            }

            /// Whether it has none.
            #[inline(always)]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }
        }
    )*};
}
lengths!(PerThread, GridStride, PerBlock);
