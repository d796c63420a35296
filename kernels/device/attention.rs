//! Attention in plain `f32`, for heads of any size: with its scores stored, and with an online softmax.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/heads.rs"]
mod heads;
#[path = "common/running.rs"]
mod running;

use cuda_std::{GpuFloat, kernel, thread};
use groups::across_group;
use heads::Heads;
use running::{Running, one_over};

/// This thread's number in a grid along x, which may have more than 2³² threads.
#[inline(always)]
fn index() -> usize {
    let block_start = thread::block_idx_x() as usize * thread::block_dim_x() as usize;
    block_start + thread::thread_idx_x() as usize
}

// ANCHOR: scores
/// The dot product of every query with every key of its head, scaled; or −∞ where it is masked.
///
/// # Safety
/// Launch a thread for each score along x. `scores` must have room for `count`×`queries`×`keys`.
#[kernel]
pub unsafe fn scores(q: &[f32], k: &[f32], scores: *mut f32, heads: Heads) {
    let index = index();
    let key = (index % heads.keys as usize) as u32;
    let row = (index / heads.keys as usize) as u32;
    let query = row % heads.queries;
    let head = row / heads.queries;
    if head >= heads.count {
        return;
    }
    let mut score = f32::NEG_INFINITY;
    if key < heads.visible(query) {
        let query_start = heads.query_start(head, query);
        let key_start = heads.key_start(head, key);
        let mut dot = 0.0;
        for i in 0..heads.size as usize {
            dot = GpuFloat::mul_add(q[query_start + i], k[key_start + i], dot);
        }
        score = dot * heads.scale;
    }
    unsafe { *scores.add(index) = score };
}
// ANCHOR_END: scores

// ANCHOR: blend
/// Each query's output is the values, each multiplied by its probability, and added up.
///
/// # Safety
/// Launch a thread for each number of `output` along x, which is shaped as the queries are.
#[kernel]
pub unsafe fn blend(probabilities: &[f32], v: &[f32], output: *mut f32, heads: Heads) {
    let index = index();
    let column = index % heads.size as usize;
    let row = index / heads.size as usize;
    let head = row as u32 / heads.queries;
    if head >= heads.count {
        return;
    }
    let mut sum = 0.0;
    for key in 0..heads.keys {
        let probability = probabilities[row * heads.keys as usize + key as usize];
        sum = GpuFloat::mul_add(probability, v[heads.key_start(head, key) + column], sum);
    }
    unsafe { *output.add(index) = sum };
}
// ANCHOR_END: blend

// ANCHOR: online
/// A block takes one query through the keys, and each thread looks after one of its columns.
///
/// # Safety
/// Launch a block for each query of each head along x, whose threads are a power of two, and at least
/// 32 and `size`. `output` must be as long as `q`.
#[kernel]
pub unsafe fn online(q: &[f32], k: &[f32], v: &[f32], output: *mut f32, heads: Heads) {
    let query = thread::block_idx_x() % heads.queries;
    let head = thread::block_idx_x() / heads.queries;
    let column = thread::thread_idx_x() as usize;
    // A spare thread brings zeros to the sums.
    let has_column = column < heads.size as usize;
    let own =
        |numbers: &[f32], start: usize| if has_column { numbers[start + column] } else { 0.0 };

    let query_start = heads.query_start(head, query);
    let from_query = own(q, query_start) * heads.scale;
    let mut running = Running::START;
    let mut accumulator = 0.0;
    // ANCHOR: online_loop
    for key in 0..heads.visible(query) {
        let key_start = heads.key_start(head, key);
        let product = from_query * own(k, key_start);
        let score = unsafe { across_group(product, thread::block_dim_x(), |a, b| a + b) };

        let correction = running.raise_to(score);
        let weight = running.add(score);
        accumulator = accumulator * correction + weight * own(v, key_start);
    }
    // ANCHOR_END: online_loop
    if has_column {
        unsafe { *output.add(query_start + column) = accumulator * one_over(running.total) };
    }
}
// ANCHOR_END: online
