//! To take a quarter of the room, a model can keep each weight in four bits, a *nibble*. Each word
//! holds eight, with the first in its lowest bits. Each run of 32 weights, which is four words,
//! shares one of the `scales`. A weight is `(nibble - 8) * scale`, and a scale may be negative.
//!
//! Write every weight to `output`, as the nearest `bf16`. There is a thread for each word, rounded
//! up to blocks of 256. `output` starts at a multiple of 16 bytes: have each thread write its eight
//! weights in one store.
//!
//! With a scale of 0.5, the word `0x8888_F098` gives `[0, 0.5, -4, 3.5, 0, 0, 0, 0]`.
//!
//! Once it passes, the model uses your kernel when you run this:
//!
//! ```sh
//! cargo run -p ch18-language-model -- --yours --bits 4 --prompt "Why is the sky blue?"
//! ```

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

    // TODO: work out the eight weights of word `i`, if there is one, and store them as a `Piece`.
}
