//! Each of the three masks leaves one unbroken run of keys, so together they do too. The causal
//! mask says where it ends. It starts at the document's start or at the window's, whichever is
//! later. So the mask is only the bounds of the loop, and no score is ever set to −∞.
//!
//! To work out every score and then mask it gives the same output, in time that grows as the square
//! of the sequence's length. This grows only as the length does. A binary search finds the
//! document, since a walk through `offsets` would bring the square back.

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

    // Document `low` starts at or before the token, and document `high` after it.
    let mut low = 0;
    let mut high = offsets.len() - 1;
    while high - low > 1 {
        let middle = (low + high) / 2;
        if offsets[middle] as usize <= token {
            low = middle;
        } else {
            high = middle;
        }
    }
    let document_start = offsets[low] as usize;
    let window_start = (token + 1).saturating_sub(window);
    let first_key = document_start.max(window_start);

    let from_query = q[token * SIZE + lane] / GpuFloat::sqrt(SIZE as f32);
    let mut greatest = f32::MIN;
    let mut total = 0.0;
    let mut accumulator = 0.0;
    for key in first_key..token + 1 {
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
