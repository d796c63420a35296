//! Launch shapes that a kernel and its host must agree on.

#![allow(dead_code)]

/// The threads in a block of the tuned sum.
pub const SUM_THREADS: u32 = 256;

/// The side of the square tile that one block transposes, in the book's tiled kernels.
pub const TRANSPOSE_TILE: usize = 32;
/// The same, in the tuned transpose.
pub const TUNED_TRANSPOSE_TILE: usize = 64;
/// The threads in a block that transposes a tile.
pub const TRANSPOSE_THREADS: u32 = 256;

/// The threads in a block of the tuned histogram.
pub const HISTOGRAM_THREADS: u32 = 1024;

/// The threads in a block of the single-pass scan.
pub const SCAN_THREADS: u32 = 512;
/// The numbers that one such block scans.
pub const SCAN_TILE: usize = 16_384;

/// The threads in a block of the radix sort.
pub const SORT_THREADS: u32 = 256;
/// The keys that one such block sorts.
pub const SORT_TILE: usize = 8192;
/// A key is four digits of 8 bits, and each takes a pass.
pub const SORT_PASSES: usize = 4;
/// How many values a digit can have.
pub const DIGITS: usize = 256;

/// A block's tile of C, as rows and columns, in the tensor-core product for Turing.
pub const TURING_TILE: (usize, usize) = (128, 128);
/// The threads in a block of that product.
pub const TURING_THREADS: u32 = 256;

/// A block's tile of C, as rows and columns, in the tensor-core product for Ampere.
pub const AMPERE_TILE: (usize, usize) = (128, 256);
/// The threads in a block of that product.
pub const AMPERE_THREADS: u32 = 256;
/// How far along k a tile of A or of B reaches.
pub const AMPERE_DEPTH: usize = 32;
/// How many tiles of A, and of B, shared memory holds.
pub const AMPERE_STAGES: usize = 4;
/// The bytes of shared memory that those take, at 2 bytes a number.
pub const AMPERE_SHARED: usize = AMPERE_STAGES * (AMPERE_TILE.0 + AMPERE_TILE.1) * AMPERE_DEPTH * 2;

/// In the product for Hopper, a cluster of two blocks makes a square of C with this side.
pub const HOPPER_SQUARE: usize = 256;
/// The threads in a block: two warpgroups that multiply, and one warp that orders the copies.
pub const HOPPER_THREADS: u32 = 2 * 128 + 32;
/// One bulk copy brings a box of so many rows, and so far along k.
pub const HOPPER_BOX: (usize, usize) = (128, 64);
/// How many stages shared memory holds.
pub const HOPPER_STAGES: usize = 4;
/// The bytes of shared memory: three boxes a stage, and room to align them and for the mbarriers.
pub const HOPPER_SHARED: usize = HOPPER_STAGES * 3 * HOPPER_BOX.0 * HOPPER_BOX.1 * 2 + 2048;
