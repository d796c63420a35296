//! One element of an output, which only one thread can reach.

use super::During;
use core::marker::PhantomData;

/// The mode of an output that a kernel only writes, so its buffer may be new. It is the default.
pub struct WriteOnly;

/// The mode of an output that a kernel also reads, as in `PerThread<f32, Update>`.
pub struct Update;

/// An index into an output, with the right to use that element. Only the output can make one, and
/// it can leave neither its thread nor its launch.
pub struct Slot<'launch, T, Mode = WriteOnly> {
    element: *mut T,
    index: usize,
    row: usize,
    column: usize,
    marks: PhantomData<(During<'launch>, Mode)>,
}

impl<T: Copy, Mode> Slot<'_, T, Mode> {
    /// Writes the element.
    #[inline(always)]
    pub fn set(&self, value: T) {
        // SAFETY: it is inside the buffer, and no other thread has a slot for it.
        unsafe { *self.element = value };
    }

    /// Its place in the buffer.
    #[inline(always)]
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its row. A list is one row.
    #[inline(always)]
    pub fn row(&self) -> usize {
        self.row
    }

    /// Its place in its row.
    #[inline(always)]
    pub fn column(&self) -> usize {
        self.column
    }
}

impl<T: Copy> Slot<'_, T, Update> {
    /// Reads the element.
    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: as for `set`.
        unsafe { *self.element }
    }
}

/// All of an output's buffer, row after row. A list is one row.
pub struct Whole<'launch, T, Mode> {
    start: *mut T,
    pub(super) rows: usize,
    pub(super) columns: usize,
    marks: PhantomData<(During<'launch>, Mode)>,
}

impl<'launch, T, Mode> Whole<'launch, T, Mode> {
    /// # Safety
    /// `start` must point to `rows * columns` elements, which nothing else uses during the launch.
    #[inline(always)]
    pub(super) unsafe fn new(start: *mut T, rows: usize, columns: usize) -> Self {
        Self { start, rows, columns, marks: PhantomData }
    }

    /// The slot at this place, or `None` past an edge.
    ///
    /// # Safety
    /// No other thread may claim the same place.
    #[inline(always)]
    pub(super) unsafe fn claim(&self, row: usize, column: usize) -> Option<Slot<'launch, T, Mode>> {
        if row >= self.rows || column >= self.columns {
            return None;
        }
        let index = row * self.columns + column;
        // SAFETY: the index is below `rows * columns`.
        let element = unsafe { self.start.add(index) };
        Some(Slot { element, index, row, column, marks: PhantomData })
    }
}
