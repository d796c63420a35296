//! A model that is writing has one new query in each head, and scores it against the keys of all
//! the `positions` so far. A score is the dot product of a query and a key, over `sqrt(SIZE)`. The
//! heads are grouped: queries 0 to 3 use head 0 of the keys, queries 4 to 7 use head 1, and so on.
//!
//! `queries` is heads × `SIZE`, `keys` is heads of keys × `positions` × `SIZE`, and `scores` is
//! heads × `positions`. A block is one warp. It takes 32 positions, or the last few, of one head of
//! keys.
//!
//! As given, the kernel is right. But it reads every key four times, which throws away what
//! grouping is for, and its lanes read 256 bytes apart. Make a block load each sector of its keys,
//! and of its four queries, only once.
//!
//! A query that starts `[2, 4]` and a key that starts `[4, 2]`, with zeros after that, score 16 /
//! 8, which is 2.

use cuda_std::{kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The lanes in a warp, and the keys that a block takes.
const LANES: usize = 32;
/// The numbers in a query or a key.
const SIZE: usize = 64;
/// One over the root of `SIZE`.
const SCALE: f32 = 0.125;
/// So many heads of queries share a head of keys.
const GROUP: usize = 4;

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

/// Scores each query against every key of its group's head.
///
/// # Safety
/// Launch a block of 32 threads for each 32 positions along x, and for each head of keys along y.
/// `scores` must have room for each position of each query.
#[kernel]
pub unsafe fn group_scores(queries: &[f32], keys: &[f32], positions: usize, scores: *mut f32) {
    let lane = thread::thread_idx_x() as usize;
    let first_position = thread::block_idx_x() as usize * LANES;
    let key_head = thread::block_idx_y() as usize;
    let first_head = key_head * GROUP;

    // TODO: have the lanes read neighbouring numbers, and use each for the whole group.
    let position = first_position + lane;
    if position >= positions {
        return;
    }
    let key_start = (key_head * positions + position) * SIZE;
    for head in first_head..first_head + GROUP {
        let mut dot = 0.0;
        for column in 0..SIZE {
            dot += queries[head * SIZE + column] * keys[key_start + column];
        }
        unsafe { *scores.add(head * positions + position) = dot * SCALE };
    }
}
