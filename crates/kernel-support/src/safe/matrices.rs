//! Outputs that are matrices. Each type is one way to share the cells out.

use super::block::Block;
use super::place::{Steps, along_x, along_y, block_dim, block_idx, thread_idx};
use super::slot::{Slot, Whole, WriteOnly};

/// A matrix of which each thread owns one cell: its x is the column, and its y the row.
///
/// Its contract: a launch along x and y only, with a thread for each cell.
pub struct PerCell<'launch, T, Mode = WriteOnly>(pub(super) Whole<'launch, T, Mode>);

impl<'launch, T, Mode> PerCell<'launch, T, Mode> {
    /// This thread's cell. A spare thread gets `None`.
    #[inline(always)]
    pub fn slot(&self) -> Option<Slot<'launch, T, Mode>> {
        // SAFETY: with nothing along z, no two threads have the same x and the same y.
        unsafe { self.0.claim(along_y(), along_x()) }
    }
}

/// A matrix of which block `i` owns row `i`, whose cells its threads take in turn.
///
/// Its contract: a launch along x only, with a block for each row.
pub struct PerRow<'launch, T, Mode = WriteOnly>(pub(super) Whole<'launch, T, Mode>);

impl<'launch, T, Mode> PerRow<'launch, T, Mode> {
    /// This block's row, for all its threads. A spare block gets `None`.
    #[inline(always)]
    pub fn row(&self) -> Option<usize> {
        let row = block_idx().x;
        if row < self.rows() { Some(row) } else { None }
    }

    /// This thread's cells.
    #[inline(always)]
    pub fn slots(&self) -> impl Iterator<Item = Slot<'launch, T, Mode>> {
        let mut mine = Steps { first: thread_idx().x, step: block_dim().x, end: self.columns() };
        // SAFETY: the row is this block's alone, and a column falls to one of its threads.
        core::iter::from_fn(move || unsafe { self.0.claim(block_idx().x, mine.next()?) })
    }
}

/// A matrix cut into tiles of `ROWS`×`COLUMNS`, of which each block owns one. The grid's x goes
/// across, and its y down.
///
/// Its contract: a grid along x and y only, with a block for each tile.
pub struct PerTile<'launch, T, const ROWS: usize, const COLUMNS: usize, Mode = WriteOnly>(
    pub(super) Whole<'launch, T, Mode>,
);

impl<'launch, T, const ROWS: usize, const COLUMNS: usize, Mode>
    PerTile<'launch, T, ROWS, COLUMNS, Mode>
{
    /// The row and the column at which this block's tile starts.
    #[inline(always)]
    pub fn corner(&self) -> (usize, usize) {
        (block_idx().y * ROWS, block_idx().x * COLUMNS)
    }

    /// This thread's cells, each after its row and column within the tile. The block's threads take
    /// them in turn, row after row, and pass over those that are past the matrix's edge.
    #[inline(always)]
    pub fn slots<const X: usize, const Y: usize>(
        &self,
        block: &Block<X, Y>,
    ) -> impl Iterator<Item = (usize, usize, Slot<'launch, T, Mode>)> {
        let (top, left) = self.corner();
        block.cells::<ROWS, COLUMNS>().filter_map(move |(row, column)| {
            // SAFETY: tiles do not overlap, and each cell of this one falls to one thread.
            let slot = unsafe { self.0.claim(top + row, left + column) }?;
            Some((row, column, slot))
        })
    }
}

macro_rules! shapes {
    ($($matrix:ident<$($side:ident),*>;)*) => {$(
        impl<T, $(const $side: usize,)* Mode> $matrix<'_, T, $($side,)* Mode> {
            /// How many rows the whole output has.
            #[inline(always)]
            pub fn rows(&self) -> usize {
                self.0.rows
            }

            /// How many columns it has.
            #[inline(always)]
            pub fn columns(&self) -> usize {
                self.0.columns
            }
        }
    )*};
}
shapes! {
    PerCell<>;
    PerRow<>;
    PerTile<ROWS, COLUMNS>;
}
