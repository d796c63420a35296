//! To waste no room on padding, training packs many documents into one sequence. Document `d` is
//! the tokens from `offsets[d]` up to `offsets[d + 1]`, and none is empty. A token must not see
//! another document. This model also has a *sliding window*: a token sees at most `window` keys,
//! which are its own and those just before it. The window is at least 1.
//!
//! As given, the kernel is causal attention for one head, with a warp for each token. Add both
//! masks. A masked key must cost nothing, not even a test: the check allows a warp 600
//! instructions, and 200 more for each key that it sees. There may be hundreds of documents.
//!
//! With offsets of `[0, 4, 6]` and a window of 3, the six tokens see the keys 0, 0–1, 0–2, 1–3, 4
//! and 4–5.

use cuda_std::{GpuFloat, intrinsics, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The numbers in a query, a key or a value: one for each lane.
const SIZE: usize = 32;

/// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
#[inline(always)]
fn exp(x: f32) -> f32 {
    unsafe { intrinsics::fast_expf(x) }
}

/// Gives each lane the sum of the values of all 32.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn warp_sum(mut value: f32) -> f32 {
    for bit in [16, 8, 4, 2, 1] {
        value += unsafe { shuffle_xor(ALL_LANES, value, bit) };
    }
    value
}

/// Attention in which a token sees only the latest `window` keys of its own document.
///
/// # Safety
/// Launch a warp for each token, along x. `output` must be as long as `q`.
#[kernel]
pub unsafe fn packed_documents(
    q: &[f32],
    k: &[f32],
    v: &[f32],
    offsets: &[u32],
    window: usize,
    output: *mut f32,
) {
    let token = thread::index_1d() as usize / SIZE;
    let lane = thread::index_1d() as usize % SIZE;
    if token >= q.len() / SIZE {
        return;
    }

    let from_query = q[token * SIZE + lane] / GpuFloat::sqrt(SIZE as f32);
    let mut greatest = f32::MIN;
    let mut total = 0.0;
    let mut accumulator = 0.0;
    // TODO: leave out other documents, and what is too long ago.
    for key in 0..token + 1 {
        let key_place = key * SIZE + lane;
        let score = unsafe { warp_sum(from_query * k[key_place]) };
        let raised = greatest.max(score);
        let correction = exp(greatest - raised);
        let weight = exp(score - raised);
        total = total * correction + weight;
        accumulator = accumulator * correction + weight * v[key_place];
        greatest = raised;
    }
    unsafe { *output.add(token * SIZE + lane) = accumulator / total };
}
