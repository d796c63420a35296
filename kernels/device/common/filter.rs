//! What the tuned filter and its host agree on.

#![allow(dead_code)]

// ANCHOR: sizes
/// The longest side that a filter may have.
pub const MOST_SIDE: usize = 7;
/// The most rows of outputs that one thread makes.
pub const MOST_ROWS: usize = 8;
/// The most columns, which are a quad.
pub const MOST_COLUMNS: usize = 4;
/// A block's threads, across and down.
pub const BLOCK: (u32, u32) = (32, 4);

/// The rows that a thread makes. A larger filter has fewer, so that its loops can still be unrolled.
pub const fn thread_rows(side: usize) -> usize {
    if side <= 5 { MOST_ROWS } else { MOST_ROWS / 2 }
}

/// A filter, in the top left corner. It is passed by value, and a kernel's parameters are in constant memory.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Weights {
    /// Row after row.
    pub rows: [[f32; MOST_SIDE]; MOST_SIDE],
}
// ANCHOR_END: sizes
