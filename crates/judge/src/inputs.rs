//! Seeded inputs at awkward sizes.

use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::ops::Range;

/// Nothing, less than a warp, more than a warp, whole blocks, and primes that need many blocks.
/// The empty case comes last, since a mistake is easier to read where there is some data.
pub const SIZES: [usize; 10] = [1, 2, 31, 33, 256, 257, 1009, 4099, 16_411, 0];

/// A list that keeps a GPU busy for long enough to be timed.
pub const LONG: usize = 1 << 24;

/// Rows and columns: one cell, one row, one column, not square either way, and whole tiles.
pub const SHAPES: [(usize, usize); 8] =
    [(2, 3), (1, 1), (1, 37), (67, 1), (33, 31), (41, 101), (64, 96), (96, 160)];

pub fn random_whole(seed: usize, len: usize, range: Range<u32>) -> Vec<u32> {
    let mut rng = SmallRng::seed_from_u64((seed * 1_000_003 + len) as u64);
    (0..len).map(|_| rng.random_range(range.clone())).collect()
}

pub fn random_bytes(seed: usize, len: usize, limit: u32) -> Vec<u8> {
    random_whole(seed, len, 0..limit).into_iter().map(|x| x as u8).collect()
}

pub fn random(seed: usize, len: usize, range: Range<f32>) -> Vec<f32> {
    let mut rng = SmallRng::seed_from_u64((seed * 1_000_003 + len) as u64);
    (0..len).map(|_| rng.random_range(range.clone())).collect()
}
