//! An input with rows and columns.

use core::ops::Index;
use core::ptr::NonNull;

/// A matrix that every thread may read, stored row after row: `matrix[row][column]`.
///
/// Its contract: a buffer of exactly `rows * columns` elements, and neither side above 2³¹ − 1.
#[derive(Clone, Copy)]
pub struct Matrix<'launch, T> {
    elements: &'launch [T],
    rows: usize,
    columns: usize,
}

impl<'launch, T: Copy> Matrix<'launch, T> {
    /// # Safety
    /// There must be `rows * columns` elements.
    #[inline(always)]
    pub(super) unsafe fn new(elements: &'launch [T], rows: usize, columns: usize) -> Self {
        Self { elements, rows, columns }
    }

    /// How many rows it has.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// How many columns it has.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All its elements, row after row.
    #[inline(always)]
    pub fn as_slice(&self) -> &'launch [T] {
        self.elements
    }

    /// The element at this place, or `None` past an edge.
    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> Option<T> {
        if row < self.rows && column < self.columns {
            // SAFETY: the index is below `rows * columns`.
            Some(unsafe { *self.elements.get_unchecked(row * self.columns + column) })
        } else {
            None
        }
    }
}

impl<T> Index<usize> for Matrix<'_, T> {
    type Output = [T];

    /// A whole row. Past the last, it panics.
    #[inline(always)]
    #[track_caller]
    fn index(&self, row: usize) -> &[T] {
        // A slice's own check gets both numbers to the host, with nothing to format.
        // SAFETY: a slice of things of no size needs no memory.
        let rows = unsafe {
            NonNull::<[()]>::slice_from_raw_parts(NonNull::dangling(), self.rows).as_ref()
        };
        let () = rows[row];
        let start = row * self.columns;
        // SAFETY: the row exists, so it ends by `rows * columns`.
        unsafe { self.elements.get_unchecked(start..start + self.columns) }
    }
}
