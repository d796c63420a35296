//! Attention for heads of one number, small enough to trace by hand. Two of the kernels are wrong on purpose.

// The book shows findings in these kernels.

#[path = "common/running.rs"]
mod running;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use running::{Running, exp};

/// Takes one query through its `scores`. After each key it writes a row of `trace`: the greatest score,
/// the total and the accumulator.
///
/// # Safety
/// Launch one thread. `trace` must have room for three numbers a key, and `output` for one number.
#[kernel]
pub unsafe fn online(scores: &[f32], values: &[f32], trace: *mut f32, output: *mut f32) {
    let mut running = Running::START;
    let mut accumulator = 0.0;
    for key in 0..scores.len() {
        let correction = running.raise_to(scores[key]);
        let weight = running.add(scores[key]);
        accumulator = accumulator * correction + weight * values[key];

        unsafe { *trace.add(3 * key) = running.greatest };
        unsafe { *trace.add(3 * key + 1) = running.total };
        unsafe { *trace.add(3 * key + 2) = accumulator };
    }
    unsafe { *output = accumulator / running.total };
}

/// Measures every weight from 0, so it needs no correction. A large score overflows.
///
/// # Safety
/// As for `online`.
#[kernel]
pub unsafe fn from_zero(scores: &[f32], values: &[f32], trace: *mut f32, output: *mut f32) {
    let mut total = 0.0;
    let mut accumulator = 0.0;
    for key in 0..scores.len() {
        let weight = exp(scores[key]);
        total += weight;
        accumulator += weight * values[key];

        unsafe { *trace.add(3 * key) = 0.0 };
        unsafe { *trace.add(3 * key + 1) = total };
        unsafe { *trace.add(3 * key + 2) = accumulator };
    }
    unsafe { *output = accumulator / total };
}

/// The keys in a tile.
const KEYS: usize = 2;

/// Causal attention with a thread for each query, which goes through the tiles that start before `end`.
///
/// # Safety
/// As for `to_the_blocks_last`. All the block's threads must give the same `end`.
#[inline(always)]
unsafe fn attend(q: &[f32], k: &[f32], v: &[f32], output: *mut f32, end: usize) {
    #[address_space(shared)]
    static mut KEY_TILE: MaybeUninit<[f32; KEYS]> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut VALUE_TILE: MaybeUninit<[f32; KEYS]> = MaybeUninit::uninit();
    let key_tile = (&raw mut KEY_TILE).cast::<f32>();
    let value_tile = (&raw mut VALUE_TILE).cast::<f32>();

    let thread = thread::thread_idx_x() as usize;
    let query = thread::index_1d() as usize;
    let own_query = q[query];
    let mut running = Running::START;
    let mut accumulator = 0.0;
    for tile in 0..end.div_ceil(KEYS) {
        let first_key = tile * KEYS;
        if thread < KEYS {
            unsafe { *key_tile.add(thread) = k[first_key + thread] };
            unsafe { *value_tile.add(thread) = v[first_key + thread] };
        }
        thread::sync_threads();

        let mut scores = [f32::NEG_INFINITY; KEYS];
        for key in 0..KEYS {
            if first_key + key <= query {
                scores[key] = own_query * unsafe { *key_tile.add(key) };
            }
        }
        accumulator *= running.raise_to(scores[0].max(scores[1]));
        for key in 0..KEYS {
            accumulator += running.add(scores[key]) * unsafe { *value_tile.add(key) };
        }
        thread::sync_threads();
    }
    unsafe { *output.add(query) = accumulator / running.total };
}

/// Stops after the last key that any of the block's queries sees.
///
/// # Safety
/// Launch a thread for each query along x, in blocks of at least 2. All four buffers must have the same
/// even length.
#[kernel]
pub unsafe fn to_the_blocks_last(q: &[f32], k: &[f32], v: &[f32], output: *mut f32) {
    let block_keys = (thread::block_idx_x() + 1) * thread::block_dim_x();
    unsafe { attend(q, k, v, output, block_keys as usize) };
}

/// Goes through every tile, masked or not.
///
/// # Safety
/// As for `to_the_blocks_last`.
#[kernel]
pub unsafe fn every_tile(q: &[f32], k: &[f32], v: &[f32], output: *mut f32) {
    unsafe { attend(q, k, v, output, k.len()) };
}

/// Each thread stops after the last key that it sees itself, and leaves the others at a barrier.
///
/// # Safety
/// As for `to_the_blocks_last`, but only on the simulator.
#[kernel]
pub unsafe fn to_its_own_last(q: &[f32], k: &[f32], v: &[f32], output: *mut f32) {
    let own_keys = thread::index_1d() + 1;
    unsafe { attend(q, k, v, output, own_keys as usize) };
}
