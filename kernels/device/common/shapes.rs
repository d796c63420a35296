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
/// The threads in a block of the scan that prefetches.
pub const SHORT_SCAN_THREADS: u32 = 256;
/// The numbers that one such block scans.
pub const SHORT_SCAN_TILE: usize = 8192;
/// Its notices lie so far apart, which gives each a sector of its own.
pub const NOTICE_SPACING: usize = 4;

/// The threads in a block of the radix sort.
pub const SORT_THREADS: u32 = 256;
/// The keys that one such block sorts.
pub const SORT_TILE: usize = 8192;
/// A key is four digits of 8 bits, and each takes a pass.
pub const SORT_PASSES: usize = 4;
/// How many values a digit can have.
pub const DIGITS: usize = 256;

/// The pairs of a key and a value that one block of `SORT_THREADS` threads sorts.
pub const PAIRS_TILE: usize = 3584;
/// Such a key is eight digits.
pub const PAIRS_PASSES: usize = 8;

/// How many keys each warp places, in the sort for short lists.
pub const RANKED_KEYS: usize = 4;

/// The threads in a block of the matrix-vector kernels, and of the sums along an axis.
pub const THIN_THREADS: u32 = 256;
/// The most vectors that a matrix-vector kernel multiplies at once.
pub const MOST_VECTORS: usize = 4;

/// The numbers in a tile of the transpose that takes any view.
pub const VIEW_TILE: usize = 4096;

/// The threads in a block that lists marked rows. Each has one word of the mask.
pub const LISTING_THREADS: u32 = 1024;

/// The threads in a block that finds nearest centroids.
pub const CENTROID_THREADS: u32 = 256;
/// Each such thread compares so many points with so many centroids.
pub const CENTROID_EACH: usize = 4;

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

/// The side of a block's tile of C, in the tensor-core product for small matrices.
pub const DIRECT_SIDE: usize = 32;
/// The threads in a block of that product.
pub const DIRECT_THREADS: u32 = 256;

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
