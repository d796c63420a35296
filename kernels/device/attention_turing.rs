//! FlashAttention on the tensor cores of a T4 or anything later, in `f16`.

#[path = "common/fragments.rs"]
mod fragments;
#[path = "common/groups.rs"]
mod groups;
#[path = "common/heads.rs"]
mod heads;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;
#[path = "flash/strip.rs"]
mod strip;

use cuda_std::{f16, kernel, shared::dynamic_shared_mem, thread};
use fragments::Operand;
use heads::{Heads, TURING};
use kernel_support::launch_bounds;
use kernel_support::tensor::{load_matrices, load_matrices_transposed, mma_f16, shared_address};
use quad::Quad;
use strip::{Strip, as_input, correct, mask};

kernel_support::requires!(sm_75);

// ANCHOR: whole
// ANCHOR: tile
/// The keys in a tile, 64, and the same in fragments of 8.
const KEYS: usize = TURING.keys as usize;
const KEY_FRAGMENTS: usize = KEYS / 8;

/// Keys or values in shared memory. A row is `CHUNKS` chunks of 8 numbers, and one spare, so that any
/// 8 rows that follow each other start in different banks.
#[derive(Clone, Copy)]
struct Tile<const CHUNKS: usize>(*mut Quad<u32>);

impl<const CHUNKS: usize> Tile<CHUNKS> {
    #[inline(always)]
    fn chunk(self, row: usize, chunk: usize) -> *mut Quad<u32> {
        self.0.wrapping_add(row * (CHUNKS + 1) + chunk)
    }

    /// The shared address of a chunk, for `load_matrices`.
    #[inline(always)]
    fn address(self, row: usize, chunk: usize) -> u32 {
        shared_address(self.0) + 16 * (row * (CHUNKS + 1) + chunk) as u32
    }

    /// The block copies a tile from `rows`. Past the first `count` of them it is zeros.
    ///
    /// # Safety
    /// There must be so many rows. No thread may read the tile between the barriers round this call.
    #[inline(always)]
    unsafe fn fill(self, rows: *const f16, count: u32) {
        // Ask for every chunk before storing any, so that the waits overlap.
        let turns = KEYS * CHUNKS / TURING.threads as usize;
        let place = |turn: usize| turn * TURING.threads as usize + thread::thread_idx_x() as usize;
        let mut fetched = [Quad([0; 4]); CHUNKS];
        for turn in 0..turns {
            if place(turn) / CHUNKS < count as usize {
                fetched[turn] = unsafe { *rows.cast::<Quad<u32>>().add(place(turn)) };
            }
        }
        for turn in 0..turns {
            unsafe { *self.chunk(place(turn) / CHUNKS, place(turn) % CHUNKS) = fetched[turn] };
        }
    }
}
// ANCHOR_END: tile

// ANCHOR: scores
/// The first product: the warp's 16 queries times a tile of keys.
///
/// # Safety
/// All 32 lanes must make this call together, after the barrier that follows `fill`.
#[inline(always)]
unsafe fn scores_of<const CHUNKS: usize>(
    queries: &[[u32; 2]; CHUNKS],
    keys: Tile<CHUNKS>,
) -> [[f32; 4]; KEY_FRAGMENTS] {
    let lane = thread::thread_idx_x() as usize % 32;
    let mut scores = [[0.0; 4]; KEY_FRAGMENTS];
    for chunk in 0..CHUNKS {
        for first in (0..KEY_FRAGMENTS).step_by(4) {
            // Each lane names one key, so one load brings four fragments of 8 keys.
            let from_keys = unsafe { load_matrices(keys.address(8 * first + lane, chunk)) };
            for j in 0..4 {
                scores[first + j] =
                    unsafe { mma_f16(queries[chunk], [from_keys[j]], scores[first + j]) };
            }
        }
    }
    scores
}
// ANCHOR_END: scores

// ANCHOR: blend
/// The second product: the weights times a tile of values, added to the accumulators.
///
/// # Safety
/// As for `scores_of`.
#[inline(always)]
unsafe fn blend<const CHUNKS: usize>(
    weights: &[[f32; 4]; KEY_FRAGMENTS],
    values: Tile<CHUNKS>,
    accumulators: &mut [[f32; 4]; CHUNKS],
) {
    let lane = thread::thread_idx_x() as usize % 32;
    for fragment in 0..KEY_FRAGMENTS {
        let from_weights = as_input::<f16>(weights[fragment]);
        for first in (0..CHUNKS).step_by(4) {
            // This sum runs down the rows, so load transposed: four chunks of the same 8 values.
            let address = values.address(8 * fragment + lane % 8, first + lane / 8);
            let from_values = unsafe { load_matrices_transposed(address) };
            for j in 0..4 {
                let so_far = accumulators[first + j];
                accumulators[first + j] =
                    unsafe { mma_f16(from_weights, [from_values[j]], so_far) };
            }
        }
    }
}
// ANCHOR_END: blend

/// The whole of a kernel, for heads of `8 * CHUNKS` numbers.
///
/// # Safety
/// As for `heads_of_64`.
#[inline(always)]
unsafe fn attend<const CHUNKS: usize>([q, k, v]: [*const f16; 3], output: *mut f16, heads: Heads) {
    // ANCHOR: place
    let key_tile = Tile::<CHUNKS>(dynamic_shared_mem());
    let value_tile = Tile::<CHUNKS>(key_tile.chunk(KEYS, 0));
    let (head, block_query) = heads.tile_of(thread::block_idx_x(), TURING.queries);
    let first_query = block_query + thread::thread_idx_x() / 32 * 16;

    // The warp's queries stay in registers, as fragments. Past the last they are zeros.
    let numbers = unsafe { q.add(heads.query_start(head, 0)) }.cast();
    let all = Operand { numbers, lines: heads.queries as usize, k: 8 * CHUNKS, is_along_k: true };
    let (group, pair) = fragments::group_and_pair();
    let mut queries = [[0; 2]; CHUNKS];
    for chunk in 0..CHUNKS {
        for half in 0..2 {
            let query = first_query as usize + group + 8 * half;
            queries[chunk][half] = unsafe { all.two(query, 8 * chunk + pair) };
        }
    }
    // ANCHOR_END: place

    // ANCHOR: loop
    let mut strip = Strip::START;
    let mut accumulators = [[0.0; 4]; CHUNKS];
    let block_keys = heads.visible(block_query + TURING.queries - 1);
    for first_key in (0..block_keys).step_by(KEYS) {
        let key_start = heads.key_start(head, first_key);
        unsafe { key_tile.fill(k.add(key_start), block_keys - first_key) };
        unsafe { value_tile.fill(v.add(key_start), block_keys - first_key) };
        thread::sync_threads();

        let mut scores = unsafe { scores_of(&queries, key_tile) };
        // Most tiles are visible, whole, to even the first query.
        if first_key + TURING.keys > heads.visible(first_query) {
            mask(&mut scores, heads, first_query, first_key);
        }
        let corrections = unsafe { strip.weigh(&mut scores, heads) };
        correct(&mut accumulators, corrections);
        unsafe { blend(&scores, value_tile, &mut accumulators) };
        thread::sync_threads();
    }
    unsafe { strip.store(&accumulators, output, heads, (head, first_query)) };
    // ANCHOR_END: loop
}

/// For heads of 64.
///
/// # Safety
/// Launch a block of `TURING.threads` for each `TURING.queries` of each head along x, with shared memory
/// for two tiles. The buffers must be as `heads` says, each from a multiple of 16 bytes.
#[kernel]
#[launch_bounds(TURING.threads)]
pub unsafe fn heads_of_64(
    q: *const f16,
    k: *const f16,
    v: *const f16,
    output: *mut f16,
    heads: Heads,
) {
    unsafe { attend::<8>([q, k, v], output, heads) }
}
// ANCHOR_END: whole

/// For heads of 128.
///
/// # Safety
/// As for `heads_of_64`.
#[kernel]
#[launch_bounds(TURING.threads)]
pub unsafe fn heads_of_128(
    q: *const f16,
    k: *const f16,
    v: *const f16,
    output: *mut f16,
    heads: Heads,
) {
    unsafe { attend::<16>([q, k, v], output, heads) }
}
