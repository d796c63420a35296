//! The steps of a language model, a kernel each. Six of them are chapter 18's labs.

#[path = "common/decoding.rs"]
mod decoding;
#[path = "decoding/formats.rs"]
mod formats;
#[path = "common/groups.rs"]
mod groups;
#[path = "common/own_row.rs"]
mod own_row;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;
#[path = "decoding/steps.rs"]
mod steps;
#[path = "common/uniform.rs"]
mod uniform;

use cuda_std::{GpuFloat, bf16, kernel, thread};
use decoding::{LANES_A_ROW, PIECE, WEIGHTS_A_SCALE};
use formats::{Eight, Format, Four, Sixteen, widen};
use groups::across_group;
use kernel_support::half::Pair;
use own_row::{block_max, block_sum, own_columns};
use quad::Quad;
use running::exp;
use steps::{gated, index, rotated};
use uniform::uniform;

// ANCHOR: embed
/// Row `i` of the output is the row of the table that `tokens[i]` names.
///
/// # Safety
/// Launch a thread for each number of `output`, which must have a row of `width` for each token.
#[kernel]
pub unsafe fn embed(table: &[bf16], tokens: &[u32], width: u32, output: *mut f32) {
    let width = width as usize;
    let (row, column) = (index() / width, index() % width);
    if row < tokens.len() {
        let token = tokens[row] as usize;
        unsafe { *output.add(index()) = widen(table[token * width + column]) };
    }
}
// ANCHOR_END: embed

// ANCHOR: rotate
/// Turns pair `i` of each of `count` heads by angle `i`. A head has a pair of neighbours for each angle.
///
/// # Safety
/// Launch a thread for each pair. `heads` must hold them all.
#[kernel]
pub unsafe fn rotate(heads: *mut f32, count: u32, cosines: &[f32], sines: &[f32]) {
    let (head, angle) = (index() / cosines.len(), index() % cosines.len());
    if head < count as usize {
        let pair = unsafe { heads.cast::<[f32; 2]>().add(index()) };
        unsafe { *pair = rotated(*pair, cosines[angle], sines[angle]) };
    }
}
// ANCHOR_END: rotate

// ANCHOR: matrix_vector
/// The dot product of each row of the matrix with the vector.
///
/// # Safety
/// Launch `LANES_A_ROW` threads for each row, in whole warps. The vector's length must be a multiple of
/// 8, both inputs must start at multiples of 16 bytes, and `output` must have room for each row.
#[kernel]
pub unsafe fn matrix_vector(matrix: &[bf16], vector: &[f32], output: *mut f32) {
    let rows = matrix.len() / vector.len();
    let pieces = vector.len() / PIECE;
    let row = index() / LANES_A_ROW as usize;
    let member = index() % LANES_A_ROW as usize;

    let mut own_sum = 0.0;
    let mut piece = member;
    while row < rows && piece < pieces {
        let weights = unsafe { *matrix.as_ptr().cast::<Quad<u32>>().add(row * pieces + piece) };
        let numbers = unsafe { *vector.as_ptr().cast::<[Quad<f32>; 2]>().add(piece) };
        for i in 0..PIECE {
            let number = numbers[i / 4].0[i % 4];
            own_sum = GpuFloat::mul_add(Sixteen::weight(&weights.0, i), number, own_sum);
        }
        piece += LANES_A_ROW as usize;
    }
    let sum = unsafe { across_group(own_sum, LANES_A_ROW, |a, b| a + b) };
    if row < rows && member == 0 {
        unsafe { *output.add(row) = sum };
    }
}
// ANCHOR_END: matrix_vector

// ANCHOR: attend
/// One token's attention to the cache. A position's row of `keys`, or of `values`, has a head of `size`
/// for each `group` of queries. It leaves each head's probabilities in a row of `scores`.
///
/// # Safety
/// Launch a block for each head of queries, whose threads are a power of two from 32 up. `scores` must
/// have room for each position of each, and `output` must be as long as `queries`.
#[kernel]
pub unsafe fn attend(
    queries: &[f32],
    keys: &[f32],
    values: &[f32],
    size: u32,
    group: u32,
    scores: *mut f32,
    output: *mut f32,
) {
    let size = size as usize;
    let head = thread::block_idx_x() as usize;
    let row_width = queries.len() / group as usize;
    let positions = keys.len() / row_width;
    let head_start = head / group as usize * size;
    let scores = unsafe { scores.add(head * positions) };

    // 1. The threads share out the positions, for the scores and their softmax.
    let mut own_greatest = f32::MIN;
    for position in own_columns(positions) {
        let mut dot = 0.0;
        for i in 0..size {
            dot += queries[head * size + i] * keys[position * row_width + head_start + i];
        }
        let score = dot / GpuFloat::sqrt(size as f32);
        own_greatest = own_greatest.max(score);
        unsafe { *scores.add(position) = score };
    }
    let greatest = unsafe { block_max(own_greatest) };
    let mut own_total = 0.0;
    for position in own_columns(positions) {
        own_total += exp(unsafe { *scores.add(position) } - greatest);
    }
    let total = unsafe { block_sum(own_total) };
    for position in own_columns(positions) {
        unsafe { *scores.add(position) = exp(*scores.add(position) - greatest) / total };
    }
    thread::sync_threads();

    // 2. Then they share out the columns, to blend the values.
    for column in own_columns(size) {
        let mut sum = 0.0;
        for position in 0..positions {
            let probability = unsafe { *scores.add(position) };
            sum += probability * values[position * row_width + head_start + column];
        }
        unsafe { *output.add(head * size + column) = sum };
    }
}
// ANCHOR_END: attend

// ANCHOR: dequantise
/// Writes this thread's piece of weights, each times its scale.
///
/// # Safety
/// `output` must have room for every weight, from a multiple of 16 bytes.
#[inline(always)]
unsafe fn expand<F: Format>(packed: &[u32], scales: &[bf16], output: *mut bf16) {
    let words_a_piece = PIECE * F::BITS / 32;
    let Some(piece) = packed.get(index() * words_a_piece..(index() + 1) * words_a_piece) else {
        return;
    };
    let scale = widen(scales[index() * PIECE / WEIGHTS_A_SCALE]);
    let mut words = [0; PIECE / 2];
    for word in 0..PIECE / 2 {
        let both = [F::weight(piece, 2 * word) * scale, F::weight(piece, 2 * word + 1) * scale];
        words[word] = Pair::<bf16>::from_f32(both).to_bits();
    }
    unsafe { *output.cast::<Quad<u32>>().add(index()) = Quad(words) };
}

/// Turns weights of 4 bits into `bf16`s.
///
/// # Safety
/// Launch a thread for each word. `output` must have room for every weight, from a multiple of 16 bytes.
#[kernel]
pub unsafe fn dequantise(words: &[u32], scales: &[bf16], output: *mut bf16) {
    unsafe { expand::<Four>(words, scales, output) }
}
// ANCHOR_END: dequantise

/// The same for weights of 8 bits.
///
/// # Safety
/// As for `dequantise`, with a thread for each two words.
#[kernel]
pub unsafe fn dequantise_bytes(words: &[u32], scales: &[bf16], output: *mut bf16) {
    unsafe { expand::<Eight>(words, scales, output) }
}

// ANCHOR: gate
/// One number from each pair of a gate and an up.
///
/// # Safety
/// Launch a thread for each pair. `output` must have room for as many.
#[kernel]
pub unsafe fn gate(pairs: &[f32], output: *mut f32) {
    let i = index();
    if i < pairs.len() / 2 {
        unsafe { *output.add(i) = gated([pairs[2 * i], pairs[2 * i + 1]]) };
    }
}
// ANCHOR_END: gate

// ANCHOR: add_to
/// Adds `change` to the residual stream.
///
/// # Safety
/// Launch a thread for each number. `residual` must be as long as `change`.
#[kernel]
pub unsafe fn add_to(change: &[f32], residual: *mut f32) {
    if index() < change.len() {
        unsafe { *residual.add(index()) += change[index()] };
    }
}
// ANCHOR_END: add_to

// ANCHOR: gumbel
/// Gumbel noise. Add it to some logits, and each is the greatest as often as their softmax says.
///
/// # Safety
/// Launch a thread for each of `len` numbers, for which `noise` must have room.
#[kernel]
pub unsafe fn gumbel(seed: u64, draw: u64, noise: *mut f32, len: usize) {
    /// Half the gap between two uniform numbers. It stands in for 0, which has no logarithm.
    const LEAST: f32 = 1.0 / (1 << 25) as f32;
    if index() < len {
        let fraction = uniform(seed, draw * len as u64 + index() as u64).max(LEAST);
        unsafe { *noise.add(index()) = -GpuFloat::ln(-GpuFloat::ln(fraction)) };
    }
}
// ANCHOR_END: gumbel

// ANCHOR: sample
/// The token whose logit, plus `temperature` times its noise, is the greatest. A tie goes to the lowest.
///
/// # Safety
/// Launch one block, whose threads are a power of two from 32 up. There must be at most 2²⁴ logits.
#[kernel]
pub unsafe fn sample(logits: &[f32], noise: &[f32], temperature: f32, token: *mut u32) {
    /// How many logits a thread asks for before it waits for any.
    const IN_FLIGHT: usize = 8;
    let threads = thread::block_dim_x() as usize;
    let mut own_best = f32::NEG_INFINITY;
    let mut own_token = 0;
    for first in (thread::thread_idx_x() as usize..logits.len()).step_by(IN_FLIGHT * threads) {
        let mut scores = [f32::NEG_INFINITY; IN_FLIGHT];
        for j in 0..IN_FLIGHT {
            let candidate = first + j * threads;
            if let (Some(logit), Some(noise)) = (logits.get(candidate), noise.get(candidate)) {
                scores[j] = logit + temperature * noise;
            }
        }
        for j in 0..IN_FLIGHT {
            if scores[j] > own_best {
                own_best = scores[j];
                own_token = first + j * threads;
            }
        }
    }
    let best = unsafe { block_max(own_best) };
    // An `f32` holds a token's number exactly.
    let offer = if own_best == best { own_token as f32 } else { f32::INFINITY };
    let lowest = unsafe { across_group(offer, threads as u32, f32::min) };
    if thread::thread_idx_x() == 0 {
        unsafe { *token = lowest as u32 };
    }
}
// ANCHOR_END: sample
