//! A model that is writing spends most of its time here: for each token, it reads every weight
//! once. Write the dot product of each row of `matrix` with `vector` to `output`, adding up in
//! `f32`. The matrix is row-major, and a row is as long as the vector. That length is a multiple of
//! 8, from 8 up, but not always of 64. Both inputs start at multiples of 16 bytes.
//!
//! Eight neighbouring threads share each row, and the launch is rounded up to blocks of 256. So one
//! warp may have both threads with a row and threads with none.
//!
//! Read both inputs 16 bytes a load, which `weights_at` and `numbers_at` do. Read the matrix
//! coalesced: at each step, a row's threads should take neighbouring pieces.
//!
//! The rows `[1, 1, 1, 1, 1, 1, 1, 1]` and `[2, 0, 0, 0, 0, 0, 0, -1]`, with the vector
//! `[1, 2, 3, 4, 5, 6, 7, 8]`, give `[36, -6]`.
//!
//! Once it passes, the model uses your kernel when you run this:
//!
//! ```sh
//! cargo run -p ch18-language-model -- --yours --prompt "Why is the sky blue?"
//! ```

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

    // TODO: add up this thread's pieces of the row, and then the sums of the row's threads.
}
