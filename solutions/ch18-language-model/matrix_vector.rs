//! A row's eight threads take turns at its pieces, so at each step they read 128 neighbouring
//! bytes, and waste no sector. Each weight is used once, so there is nothing to gain by keeping it:
//! all that counts is how fast the matrix streams in. The vector is small, and every row reads it,
//! so it comes from the cache.
//!
//! Three shuffles add up the eight sums. Lanes that differ only in their lowest three bits have the
//! same row, so a warp's four rows do not mix. A thread with no row skips the loop but does not
//! return, since the shuffles name all 32 lanes.

use cuda_std::{GpuFloat, bf16, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// So many neighbouring threads share a row.
const SHARERS: usize = 8;
/// A thread takes so many neighbouring weights at a time: 16 bytes of them.
const PIECE: usize = 8;

/// Four 4-byte values. The alignment is what lets all 16 bytes move in one load.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Quad<T>([T; 4]);

/// Piece number `piece` of the whole matrix, in one load, and widened to `f32`.
///
/// # Safety
/// The piece must be inside `matrix`, which must start at a multiple of 16 bytes.
#[inline(always)]
unsafe fn weights_at(matrix: &[bf16], piece: usize) -> [f32; PIECE] {
    let Quad(words) = unsafe { *matrix.as_ptr().cast::<Quad<u32>>().add(piece) };
    let mut weights = [0.0; PIECE];
    for i in 0..PIECE / 2 {
        // A word holds two `bf16`s, and a `bf16` is the top half of an `f32`.
        weights[2 * i] = f32::from_bits(words[i] << 16);
        weights[2 * i + 1] = f32::from_bits(words[i] & 0xffff_0000);
    }
    weights
}

/// Piece number `piece` of the vector, in two loads.
///
/// # Safety
/// The piece must be inside `vector`, which must start at a multiple of 16 bytes.
#[inline(always)]
unsafe fn numbers_at(vector: &[f32], piece: usize) -> [f32; PIECE] {
    let quads = vector.as_ptr().cast::<Quad<f32>>();
    let Quad(low) = unsafe { *quads.add(2 * piece) };
    let Quad(high) = unsafe { *quads.add(2 * piece + 1) };
    [low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]]
}

/// Writes the dot product of each row of the matrix with the vector.
///
/// # Safety
/// Launch `SHARERS` threads for each row along x, in whole warps. The vector's length must be a
/// multiple of `PIECE`, both inputs must start at multiples of 16 bytes, and `output` must have room
/// for each row.
#[kernel]
pub unsafe fn matrix_vector(matrix: &[bf16], vector: &[f32], output: *mut f32) {
    let rows = matrix.len() / vector.len();
    let pieces = vector.len() / PIECE;
    let row = thread::index_1d() as usize / SHARERS;
    let sharer = thread::index_1d() as usize % SHARERS;

    let mut sum = 0.0;
    let mut piece = sharer;
    while row < rows && piece < pieces {
        let weights = unsafe { weights_at(matrix, row * pieces + piece) };
        let numbers = unsafe { numbers_at(vector, piece) };
        for i in 0..PIECE {
            sum = GpuFloat::mul_add(weights[i], numbers[i], sum);
        }
        piece += SHARERS;
    }

    for bit in [4, 2, 1] {
        sum += unsafe { shuffle_xor(ALL_LANES, sum, bit) };
    }
    if row < rows && sharer == 0 {
        unsafe { *output.add(row) = sum };
    }
}
