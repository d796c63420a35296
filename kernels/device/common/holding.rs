//! How much of a row each thread keeps in its registers. The host needs to know too.

#![allow(dead_code)]

// ANCHOR: holding
/// A thread keeps `PIECES` pieces of its row, each of `WIDTH` neighbours that come in one load.
pub trait Holding {
    /// 4, or 1 for rows that do not start at multiples of 16 bytes.
    const WIDTH: usize;
    /// How many loads a thread has in flight.
    const PIECES: usize;
    /// The numbers that a thread keeps.
    const NUMBERS: usize = Self::WIDTH * Self::PIECES;
}
// ANCHOR_END: holding

/// The most that any thread keeps. In a block of 1,024 threads, each has only 64 registers.
pub const MOST_NUMBERS: usize = 48;

macro_rules! holdings {
    ($($(#[$doc:meta])* $name:ident: $pieces:literal of $width:literal,)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Holding for $name {
            const WIDTH: usize = $width;
            const PIECES: usize = $pieces;
        }
    )*};
}

holdings! {
    /// 16 numbers, four at a time.
    Short: 4 of 4,
    /// 32 numbers, four at a time.
    Medium: 8 of 4,
    /// 48 numbers, four at a time.
    Long: 12 of 4,
    /// 16 numbers, one at a time.
    Ragged: 16 of 1,
    /// 48 numbers, one at a time.
    LongRagged: 48 of 1,
}

/// The rows that a launch works on, and how its threads share them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rows {
    /// How many there are.
    pub count: u32,
    /// The numbers in each.
    pub width: u32,
    /// How many neighbouring threads share one: a warp, or else a whole block of warps.
    pub group: u32,
}
