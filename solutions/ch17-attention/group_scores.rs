//! The warp turns sideways. Its lanes no longer have a key each: they share one key, two columns a
//! lane, so every load is of 32 neighbours. A lane needs only those two columns of each query,
//! which is eight numbers, and they stay in registers. Each key then serves all four queries as it
//! passes.
//!
//! Every lane gets every score from `warp_sum`. Lane `i` keeps those of key `i`, so the stores at
//! the end are coalesced too.
//!
//! Another way is to copy the queries and the 32 keys to shared memory, with a spare column against
//! bank conflicts, and to leave each lane its own key. That passes too, and needs no shuffles.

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

    // This lane's two columns of each of the group's queries.
    let mut own_queries = [[0.0; 2]; GROUP];
    for member in 0..GROUP {
        let query_start = (first_head + member) * SIZE;
        own_queries[member] = [queries[query_start + lane], queries[query_start + LANES + lane]];
    }

    let count = LANES.min(positions - first_position);
    let mut own_scores = [0.0; GROUP];
    for i in 0..count {
        let key_start = (key_head * positions + first_position + i) * SIZE;
        let key = [keys[key_start + lane], keys[key_start + LANES + lane]];
        for member in 0..GROUP {
            let query = own_queries[member];
            let dot = unsafe { warp_sum(query[0] * key[0] + query[1] * key[1]) };
            if lane == i {
                own_scores[member] = dot * SCALE;
            }
        }
    }

    if lane < count {
        for member in 0..GROUP {
            let row_start = (first_head + member) * positions;
            unsafe { *scores.add(row_start + first_position + lane) = own_scores[member] };
        }
    }
}
