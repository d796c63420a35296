//! What the dataframe library tells a kernel about a column.

#![allow(dead_code)]

/// The `kind` of a column of `i64`.
pub const INT: u32 = 0;
/// The `kind` of a column of `f64`.
pub const FLOAT: u32 = 1;
/// The `kind` of a column of UTF-8 text.
pub const TEXT: u32 = 2;

/// The bits in one word of a bitmap.
pub const WORD_BITS: u32 = 32;

/// How many rows each thread takes, in the tuned comparison.
pub const ROWS_EACH: usize = 4;

/// A row number that stands for no row.
pub const NO_ROW: u32 = u32::MAX;

// Each outcome of a comparison is one bit, so a test is the set of the outcomes that pass it.
/// The row is less than what it is compared with.
pub const LESS: u32 = 0b0001;
/// The two are equal.
pub const EQUAL: u32 = 0b0010;
/// The row is greater.
pub const GREATER: u32 = 0b0100;
/// One side is NaN.
pub const UNORDERED: u32 = 0b1000;

/// The slots of the first hash table that a group-by tries.
pub const FIRST_SLOTS: usize = 8192;
/// Up to so many groups are added up in shared memory.
pub const FEW_GROUPS: usize = 2048;

// ANCHOR: cells
/// A column in Arrow's layout. The first three fields are addresses on the device.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cells {
    /// An `i64` or `f64` for each row; or all the rows' UTF-8, end to end.
    pub values: u64,
    /// For text: where each row starts in `values`, and then where the last one ends.
    pub offsets: u64,
    /// A bit for each row, which is 0 where it is null. With no nulls, the address is 0.
    pub validity: u64,
    /// How many rows there are, nulls included.
    pub len: u32,
    /// `INT`, `FLOAT` or `TEXT`.
    pub kind: u32,
}
// ANCHOR_END: cells
