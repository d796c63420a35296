//! How the tuned matrix product cuts up its work. The host needs to know too.

#![allow(dead_code)]

// ANCHOR: pitch
/// The numbers from one depth of a tile to the next, if it has so many `positions` across.
///
/// The padding keeps quads aligned, and spreads a transposing store over the banks.
pub const fn pitch(positions: usize) -> usize {
    const PADDING: usize = 4;
    positions + PADDING
}
// ANCHOR_END: pitch

// ANCHOR: tiling
/// The sizes of the tiles. The kernel is compiled once for each set of them.
pub trait Tiling {
    /// The rows of a block's tile of C.
    const ROWS: usize;
    /// The columns of a block's tile of C.
    const COLUMNS: usize;
    /// How far along k the tiles of A and B reach.
    const DEPTH: usize;
    /// The rows of a thread's tile of C.
    const THREAD_ROWS: usize;
    /// The columns of a thread's tile of C.
    const THREAD_COLUMNS: usize;
    /// How many blocks an SM should hold. This is what limits their registers.
    const RESIDENT: u32;

    /// The threads in a block.
    const THREADS: usize = Self::ROWS / Self::THREAD_ROWS * Self::COLUMNS / Self::THREAD_COLUMNS;
    /// The numbers in a stage, which is room for a tile of A and a tile of B.
    const STAGE: usize = Self::DEPTH * (pitch(Self::ROWS) + pitch(Self::COLUMNS));
    // ANCHOR_END: tiling

    /// How many steps ahead to ask the L2 cache for tiles, if at all. Thin tiles wait on memory.
    const AHEAD: u32 = 0;

    /// Another name for `STAGE`.
    #[doc(hidden)]
    const SLAB: usize = Self::STAGE;
}

// ANCHOR: large
/// Three blocks of four warps each: enough that some warp nearly always has an instruction ready.
pub struct Large;

impl Tiling for Large {
    const ROWS: usize = 64;
    const COLUMNS: usize = 128;
    const DEPTH: usize = 16;
    const THREAD_ROWS: usize = 8;
    const THREAD_COLUMNS: usize = 8;
    const RESIDENT: u32 = 3;
}
// ANCHOR_END: large

// ANCHOR: small
/// For products that would make too few large tiles to keep every SM busy.
pub struct Small;

impl Tiling for Small {
    const ROWS: usize = 32;
    const COLUMNS: usize = 64;
    const DEPTH: usize = 16;
    const THREAD_ROWS: usize = 4;
    const THREAD_COLUMNS: usize = 4;
    const RESIDENT: u32 = 4;
}
// ANCHOR_END: small

// ANCHOR: thin
/// For a result with few rows.
pub struct Flat;

impl Tiling for Flat {
    const ROWS: usize = 16;
    const COLUMNS: usize = 64;
    const DEPTH: usize = 16;
    const THREAD_ROWS: usize = 4;
    const THREAD_COLUMNS: usize = 4;
    const RESIDENT: u32 = 8;
    const AHEAD: u32 = 4;
}

/// For a result with few columns.
pub struct Tall;

impl Tiling for Tall {
    const ROWS: usize = 128;
    const COLUMNS: usize = 32;
    const DEPTH: usize = 16;
    const THREAD_ROWS: usize = 8;
    const THREAD_COLUMNS: usize = 4;
    const RESIDENT: u32 = 4;
    const AHEAD: u32 = 4;
}
// ANCHOR_END: thin
