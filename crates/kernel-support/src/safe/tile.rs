//! A tile in shared memory, whose type says what a thread may do with it now.

use super::During;
use super::block::{Block, Crossing};
use core::marker::PhantomData;
use core::ops::Index;

/// A tile of `ROWS`×`COLUMNS` in shared memory, which nobody is reading: [`Block::fill`] takes it.
///
/// Its rows are `PITCH` elements apart. Make that more than `COLUMNS` to pad them.
pub struct Tile<'launch, T, const ROWS: usize, const COLUMNS: usize, const PITCH: usize = COLUMNS> {
    rows: *mut [[T; PITCH]; ROWS],
    during: During<'launch>,
}

/// A tile of which this thread has written its part. All that it can do is go through a barrier.
#[must_use = "a filled tile can be read only after `block.sync`"]
pub struct Filled<Tile>(Tile);

/// A tile that every thread has filled, and any may read: `tile[row][column]`. Another barrier makes
/// it a [`Tile`] again.
pub struct Ready<Tile>(Tile);

impl<T, const ROWS: usize, const COLUMNS: usize, const PITCH: usize>
    Tile<'_, T, ROWS, COLUMNS, PITCH>
{
    /// # Safety
    /// `rows` must be shared memory that nothing else uses, and `PITCH` at least `COLUMNS`.
    #[inline(always)]
    pub(super) unsafe fn new(rows: *mut [[T; PITCH]; ROWS]) -> Self {
        Self { rows, during: PhantomData }
    }
}

impl<const X: usize, const Y: usize> Block<'_, X, Y> {
    /// Writes this thread's part of a tile. The block's threads take the cells in turn, row after
    /// row, and each of its cells gets `value(row, column)`.
    #[inline(always)]
    pub fn fill<'launch, T: Copy, const ROWS: usize, const COLUMNS: usize, const PITCH: usize>(
        &self,
        tile: Tile<'launch, T, ROWS, COLUMNS, PITCH>,
        mut value: impl FnMut(usize, usize) -> T,
    ) -> Filled<Tile<'launch, T, ROWS, COLUMNS, PITCH>> {
        for (row, column) in self.cells::<ROWS, COLUMNS>() {
            let cell = value(row, column);
            // SAFETY: nobody is reading the tile, and this cell falls to this thread alone.
            unsafe { (*tile.rows)[row][column] = cell };
        }
        Filled(tile)
    }
}

// SAFETY: once every thread has filled its part, the whole tile is written.
unsafe impl<Tile> Crossing for Filled<Tile> {
    type After = Ready<Tile>;

    #[inline(always)]
    unsafe fn cross(self) -> Ready<Tile> {
        Ready(self.0)
    }
}

// SAFETY: once every thread has given up its `Ready`, nobody is reading.
unsafe impl<Tile> Crossing for Ready<Tile> {
    type After = Tile;

    #[inline(always)]
    unsafe fn cross(self) -> Tile {
        self.0
    }
}

impl<T, const ROWS: usize, const COLUMNS: usize, const PITCH: usize> Index<usize>
    for Ready<Tile<'_, T, ROWS, COLUMNS, PITCH>>
{
    type Output = [T; COLUMNS];

    /// A whole row, without its padding. Past the last, it panics.
    #[inline(always)]
    #[track_caller]
    fn index(&self, row: usize) -> &[T; COLUMNS] {
        let Self(tile) = self;
        // SAFETY: these cells are written, and will not be again while this borrow lasts.
        unsafe { &*(&raw const (*tile.rows)[row]).cast() }
    }
}
