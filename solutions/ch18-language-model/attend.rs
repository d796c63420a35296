//! The block shares out its work in two ways. For the scores, each thread takes whole positions, so
//! a dot product needs no other thread. For the output, each takes one column, so that sum needs no
//! other thread either, and neighbours read neighbouring values. In between, the weights change
//! hands through `scores`. The barriers inside `across_block` see to it that all are written before
//! any is read.
//!
//! With one query a head, the scores are only as many as the positions, so to store them costs
//! little. Taking the greatest from each keeps `exp` from overflowing, and one division at the end
//! stands for one a position.

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, intrinsics, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The threads in a block.
const THREADS: usize = 128;

/// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
#[inline(always)]
fn exp(x: f32) -> f32 {
    unsafe { intrinsics::fast_expf(x) }
}

/// Combines the values of all the block's threads, two at a time, and gives each thread the result.
///
/// # Safety
/// All `THREADS` threads must call it.
#[inline(always)]
unsafe fn across_block(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    const WARPS: usize = THREADS / 32;
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f32; WARPS]> = MaybeUninit::uninit();
    let slots = (&raw mut SLOTS).cast::<[f32; WARPS]>();
    let thread = thread::thread_idx_x() as usize;

    for bit in [16, 8, 4, 2, 1] {
        let theirs = unsafe { shuffle_xor(ALL_LANES, value, bit) };
        value = combine(value, theirs);
    }
    if thread.is_multiple_of(32) {
        unsafe { (*slots)[thread / 32] = value };
    }
    thread::sync_threads(); // every warp has filled its slot

    let mut result = unsafe { (*slots)[0] };
    for warp in 1..WARPS {
        result = combine(result, unsafe { (*slots)[warp] });
    }
    thread::sync_threads(); // so that the next call may use the slots
    result
}

/// Writes one token's attention to the cache.
///
/// # Safety
/// Launch a block of `THREADS` for each head of queries, along x. `size` must be at most `THREADS`.
/// `scores` must have room for each position of each head, and `output` must be as long as `queries`.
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
    let thread = thread::thread_idx_x() as usize;
    let head = thread::block_idx_x() as usize;
    // The numbers in one position's row of `keys`, or of `values`.
    let row_width = queries.len() / group as usize;
    let positions = keys.len() / row_width;

    let head_start = head / group as usize * size;
    let head_scores = unsafe { scores.add(head * positions) };
    let scale = 1.0 / GpuFloat::sqrt(size as f32);

    // 1. The threads share out the positions, and score them.
    let mut own_greatest = f32::MIN;
    for position in (thread..positions).step_by(THREADS) {
        let key_start = position * row_width + head_start;
        let mut dot = 0.0;
        for column in 0..size {
            dot += queries[head * size + column] * keys[key_start + column];
        }
        let score = dot * scale;
        own_greatest = own_greatest.max(score);
        unsafe { *head_scores.add(position) = score };
    }
    let greatest = unsafe { across_block(own_greatest, f32::max) };

    // 2. Each turns its own scores into weights.
    let mut own_total = 0.0;
    for position in (thread..positions).step_by(THREADS) {
        let score = unsafe { *head_scores.add(position) };
        let weight = exp(score - greatest);
        own_total += weight;
        unsafe { *head_scores.add(position) = weight };
    }
    let total = unsafe { across_block(own_total, |a, b| a + b) };

    // 3. Then they share out the columns, and each reads all the weights.
    let column = thread;
    if column < size {
        let mut sum = 0.0;
        for position in 0..positions {
            let weight = unsafe { *head_scores.add(position) };
            sum += weight * values[position * row_width + head_start + column];
        }
        unsafe { *output.add(head * size + column) = sum / total };
    }
}
