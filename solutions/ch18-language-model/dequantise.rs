//! A shift and a mask bring out each nibble. It becomes an `f32` before the 8 is taken away, since
//! a `u32` cannot go below 0. The product is exact in an `f32`, so `pack` makes the only rounding.
//!
//! A thread reads 4 bytes and writes 16, so the stores are what cost. Eight stores of one `bf16`
//! would each touch all 16 of the warp's sectors. One wide store touches each once.

use cuda_std::{bf16, kernel, thread};
use kernel_support::half::Pair;

/// The weights in a word.
const WEIGHTS: usize = 8;
/// So many neighbouring words share a scale.
const WORDS_A_SCALE: usize = 4;

/// Eight `bf16`s, two to a word. The alignment is what lets all 16 bytes move in one store.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Piece([u32; WEIGHTS / 2]);

/// A `bf16` is the top half of an `f32`.
#[inline(always)]
fn widen(number: bf16) -> f32 {
    f32::from_bits(u32::from(number.to_bits()) << 16)
}

/// Rounds each weight to the nearest `bf16`.
#[inline(always)]
fn pack(weights: [f32; WEIGHTS]) -> Piece {
    let mut pairs = [0; WEIGHTS / 2];
    for i in 0..WEIGHTS / 2 {
        pairs[i] = Pair::<bf16>::from_f32([weights[2 * i], weights[2 * i + 1]]).to_bits();
    }
    Piece(pairs)
}

/// Turns weights of four bits into `bf16`s.
///
/// # Safety
/// Launch a thread for each word, along x. `output` must have room for every weight, from a multiple
/// of 16 bytes.
#[kernel]
pub unsafe fn dequantise(words: &[u32], scales: &[bf16], output: *mut bf16) {
    let i = thread::index_1d() as usize;

    if i >= words.len() {
        return;
    }
    let word = words[i];
    let scale = widen(scales[i / WORDS_A_SCALE]);

    let mut weights = [0.0; WEIGHTS];
    for place in 0..WEIGHTS {
        let nibble = (word >> (4 * place)) & 0xf;
        weights[place] = (nibble as f32 - 8.0) * scale;
    }
    unsafe { *output.cast::<Piece>().add(i) = pack(weights) };
}
