//! What goes between the tensor cores' products and FlashAttention, when many tokens are read at once.

#[path = "common/decoding.rs"]
mod decoding;
#[path = "common/running.rs"]
mod running;
#[path = "decoding/steps.rs"]
mod steps;

use cuda_std::{bf16, kernel, thread};
use decoding::Layout;
use kernel_support::half::Pair;
use steps::{gated, index, rotated};

/// Rounds two neighbours, and stores them in one instruction.
///
/// # Safety
/// `place` must have room for both, and be a multiple of 4.
#[inline(always)]
unsafe fn store_pair(place: *mut bf16, pair: [f32; 2]) {
    unsafe { *place.cast() = Pair::<bf16>::from_f32(pair) };
}

/// The token of this thread's block, and the first column of its pair.
#[inline(always)]
fn token_and_column() -> (usize, usize) {
    let pair = thread::block_idx_y() * thread::block_dim_x() + thread::thread_idx_x();
    (thread::block_idx_x() as usize, 2 * pair as usize)
}

/// Where that column of that token lies, when each head has all its tokens together.
#[inline(always)]
fn by_heads(token: usize, column: usize, size: u32) -> usize {
    let tokens = thread::grid_dim_x() as usize;
    let (head, within) = (column as u32 / size, column as u32 % size);
    (head as usize * tokens + token) * size as usize + within as usize
}

/// Rounds numbers to `bf16`.
///
/// # Safety
/// Launch a thread for each pair. `output` must be as long as `numbers`, from a multiple of 4 bytes.
#[kernel]
pub unsafe fn narrow(numbers: &[f32], output: *mut bf16) {
    let i = 2 * index();
    if i + 1 < numbers.len() {
        unsafe { store_pair(output.add(i), [numbers[i], numbers[i + 1]]) };
    }
}

/// As `decoder::gate`, with the results rounded to `bf16`.
///
/// # Safety
/// Launch a thread for each four numbers. `output` must be half as long, from a multiple of 4 bytes.
#[kernel]
pub unsafe fn gate(pairs: &[f32], output: *mut bf16) {
    let i = 4 * index();
    if i + 3 < pairs.len() {
        let both = [gated([pairs[i], pairs[i + 1]]), gated([pairs[i + 2], pairs[i + 3]])];
        unsafe { store_pair(output.add(i / 2), both) };
    }
}

/// Rotates each token's queries and keys. The queries go out head by head, and the rest to the cache.
///
/// # Safety
/// Launch a block for each token along x, with a thread for each pair along y. The angles and the
/// cache must start at the first token's row, and every buffer be as `layout` says.
#[kernel]
pub unsafe fn share_out(
    projected: &[f32],
    cosines: &[f32],
    sines: &[f32],
    queries: *mut bf16,
    keys: *mut f32,
    values: *mut f32,
    layout: Layout,
) {
    let (token, column) = token_and_column();
    if column >= layout.width() {
        return;
    }
    let start = token * layout.width() + column;
    let pair = [projected[start], projected[start + 1]];
    let angle = (token * layout.size as usize + (column as u32 % layout.size) as usize) / 2;
    let turned = rotated(pair, cosines[angle], sines[angle]);
    let first_key = layout.query_width();
    let first_value = first_key + layout.key_width();
    let cache_row = token * layout.key_width();
    if column < first_key {
        unsafe { store_pair(queries.add(by_heads(token, column, layout.size)), turned) };
    } else if column < first_value {
        unsafe { *keys.add(cache_row + column - first_key).cast() = turned };
    } else {
        unsafe { *values.add(cache_row + column - first_value).cast() = pair };
    }
}

/// Rounds the cached keys, or values, and puts each head's together.
///
/// # Safety
/// Launch as for `share_out`, for every position so far. `output` must have room for them all.
#[kernel]
pub unsafe fn to_heads(cache: &[f32], output: *mut bf16, layout: Layout) {
    let (token, column) = token_and_column();
    if column < layout.key_width() {
        let start = token * layout.key_width() + column;
        let to = unsafe { output.add(by_heads(token, column, layout.size)) };
        unsafe { store_pair(to, [cache[start], cache[start + 1]]) };
    }
}

/// Puts each token's heads side by side again.
///
/// # Safety
/// Launch as for `share_out`. `output` must be as long as `heads`.
#[kernel]
pub unsafe fn from_heads(heads: &[bf16], output: *mut bf16, layout: Layout) {
    let (token, column) = token_and_column();
    if column < layout.query_width() {
        let start = by_heads(token, column, layout.size);
        let to = unsafe { output.add(token * layout.query_width() + column) };
        unsafe { *to.cast() = Pair([heads[start], heads[start + 1]]) };
    }
}
