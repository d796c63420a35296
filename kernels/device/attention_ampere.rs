//! FlashAttention in `bf16` for an A100, an RTX 30 or anything later: it copies while it multiplies.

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

use cuda_std::{bf16, kernel, shared::dynamic_shared_mem, thread};
use heads::{AMPERE, Heads};
use kernel_support::launch_bounds;
use kernel_support::tensor::{
    commit_copies, copy_async, load_matrices, load_matrices_transposed, mma_bf16_k16,
    shared_address, wait_for_copies,
};
use strip::{Strip, as_wide_input, correct, mask};

kernel_support::requires!(sm_80);

// ANCHOR: whole
// ANCHOR: tile
const THREADS: u32 = AMPERE.threads;
/// The block's queries: 128.
const QUERIES: u32 = AMPERE.queries;
/// The keys in a tile, 64, and the same in fragments of 8.
const KEYS: u32 = AMPERE.keys;
const KEY_FRAGMENTS: usize = KEYS as usize / 8;
/// Each warp has two strips of 16 queries, so each fragment of keys or values is used twice.
const STRIPS: usize = 2;

/// The shared address of some queries, keys or values. A row is `CHUNKS` chunks of 16 bytes, and one spare.
#[derive(Clone, Copy)]
struct Tile<const CHUNKS: usize>(u32);

impl<const CHUNKS: usize> Tile<CHUNKS> {
    /// The part of the tile from that row and that chunk on.
    #[inline(always)]
    fn at(self, row: u32, chunk: u32) -> Self {
        Self(self.0 + 16 * (row * (CHUNKS as u32 + 1) + chunk))
    }

    /// The block starts to copy so many `rows` from `source`. Past the first `count` they are zeros.
    ///
    /// # Safety
    /// `source` must have `count` rows, and no thread may still be reading the tile.
    #[inline(always)]
    unsafe fn start_copies(self, rows: u32, source: *const bf16, count: u32) {
        let thread = thread::thread_idx_x();
        let first_row = thread / CHUNKS as u32;
        let to = self.at(first_row, thread % CHUNKS as u32);
        let from = source.wrapping_add(8 * thread as usize);
        let rows_at_once = THREADS / CHUNKS as u32;
        for turn in 0..rows / rows_at_once {
            let down = turn * rows_at_once;
            let from = from.wrapping_add(down as usize * 8 * CHUNKS);
            unsafe { copy_async(to.at(down, 0).0, from, first_row + down < count) };
        }
        commit_copies();
    }
}

/// Waits for every copy that the block has started. It also shows that all have finished what came before.
#[inline(always)]
fn wait_for_tile() {
    wait_for_copies::<0>();
    thread::sync_threads();
}
// ANCHOR_END: tile

// ANCHOR: scores
/// The first product: the warp's 32 queries times a tile of keys.
///
/// # Safety
/// All 32 lanes must make this call together, and both tiles must have arrived.
#[inline(always)]
unsafe fn scores_of<const CHUNKS: usize>(
    queries: Tile<CHUNKS>,
    keys: Tile<CHUNKS>,
) -> [[[f32; 4]; KEY_FRAGMENTS]; STRIPS] {
    // Each load takes 16 rows by 2 chunks, with the lanes in the order that its side of `mma` wants.
    let lane = thread::thread_idx_x() % 32;
    let queries = queries.at(lane % 16, lane / 16);
    let keys = keys.at(lane / 16 * 8 + lane % 8, lane / 8 % 2);

    let mut scores = [[[0.0; 4]; KEY_FRAGMENTS]; STRIPS];
    for step in 0..CHUNKS as u32 / 2 {
        let mut from_queries = [[0; 4]; STRIPS];
        for s in 0..STRIPS {
            from_queries[s] = unsafe { load_matrices(queries.at(16 * s as u32, 2 * step).0) };
        }
        for two in 0..KEY_FRAGMENTS / 2 {
            let both = unsafe { load_matrices(keys.at(16 * two as u32, 2 * step).0) };
            for s in 0..STRIPS {
                unsafe { multiply_two(from_queries[s], both, &mut scores[s], 2 * two) };
            }
        }
    }
    scores
}

/// Multiplies `a` by `both` fragments of B, and adds to `sums[first]` and the next.
///
/// # Safety
/// All 32 lanes must make this call together.
#[inline(always)]
unsafe fn multiply_two(a: [u32; 4], both: [u32; 4], sums: &mut [[f32; 4]], first: usize) {
    sums[first] = unsafe { mma_bf16_k16(a, [both[0], both[1]], sums[first]) };
    sums[first + 1] = unsafe { mma_bf16_k16(a, [both[2], both[3]], sums[first + 1]) };
}
// ANCHOR_END: scores

// ANCHOR: blend
/// The second product: the weights times a tile of values, added to the accumulators.
///
/// # Safety
/// All 32 lanes must make this call together, and the tile must have arrived.
#[inline(always)]
unsafe fn blend<const CHUNKS: usize>(
    weights: &[[[f32; 4]; KEY_FRAGMENTS]; STRIPS],
    values: Tile<CHUNKS>,
    accumulators: &mut [[[f32; 4]; CHUNKS]; STRIPS],
) {
    let lane = thread::thread_idx_x() % 32;
    let values = values.at(lane % 16, lane / 16);
    for step in 0..KEY_FRAGMENTS / 2 {
        let mut from_weights = [[0; 4]; STRIPS];
        for s in 0..STRIPS {
            from_weights[s] = as_wide_input::<bf16>(weights[s][2 * step], weights[s][2 * step + 1]);
        }
        for two in 0..CHUNKS / 2 {
            let both =
                unsafe { load_matrices_transposed(values.at(16 * step as u32, 2 * two as u32).0) };
            for s in 0..STRIPS {
                unsafe { multiply_two(from_weights[s], both, &mut accumulators[s], 2 * two) };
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
unsafe fn attend<const CHUNKS: usize>(
    [q, k, v]: [*const bf16; 3],
    output: *mut bf16,
    heads: Heads,
) {
    // ANCHOR: place
    let query_tile = Tile::<CHUNKS>(shared_address(dynamic_shared_mem::<u8>()));
    let key_tile = query_tile.at(QUERIES, 0);
    let value_tile = key_tile.at(KEYS, 0);
    let (head, block_query) = heads.tile_of(thread::block_idx_x(), QUERIES);
    let warp_top = thread::thread_idx_x() / 32 * 16 * STRIPS as u32;
    let strip_query = |s: usize| block_query + warp_top + 16 * s as u32;
    let block_keys = heads.visible(block_query + QUERIES - 1);
    let mut strips = [Strip::START; STRIPS];
    let mut accumulators = [[[0.0; 4]; CHUNKS]; STRIPS];
    // ANCHOR_END: place

    // ANCHOR: loop
    let head_start = heads.key_start(head, 0);
    let start_tile = |tile: Tile<CHUNKS>, source: *const bf16, first_key: u32| unsafe {
        let rows = source.add(head_start + first_key as usize * 8 * CHUNKS);
        tile.start_copies(KEYS, rows, block_keys - first_key)
    };
    if block_keys > 0 {
        let rows = unsafe { q.add(heads.query_start(head, block_query)) };
        unsafe { query_tile.start_copies(QUERIES, rows, heads.queries - block_query) };
        start_tile(key_tile, k, 0);
    }
    for tile in 0..block_keys.div_ceil(KEYS) {
        let first_key = tile * KEYS;
        let next_key = first_key + KEYS;

        // The values come while the keys are being used,
        wait_for_tile();
        start_tile(value_tile, v, first_key);
        let mut scores = unsafe { scores_of(query_tile.at(warp_top, 0), key_tile) };
        if next_key > heads.visible(block_query) {
            for s in 0..STRIPS {
                mask(&mut scores[s], heads, strip_query(s), first_key);
            }
        }

        // and the next keys while the values are.
        wait_for_tile();
        if next_key < block_keys {
            start_tile(key_tile, k, next_key);
        }
        for s in 0..STRIPS {
            let corrections = unsafe { strips[s].weigh(&mut scores[s], heads) };
            correct(&mut accumulators[s], corrections);
        }
        unsafe { blend(&scores, value_tile, &mut accumulators) };
    }
    // ANCHOR_END: loop
    for s in 0..STRIPS {
        unsafe { strips[s].store(&accumulators[s], output, heads, (head, strip_query(s))) };
    }
}

/// For heads of 64.
///
/// # Safety
/// Launch a block of 128 threads and `ampere_shared` bytes for each 128 queries of each head, along x.
/// The buffers must be as `heads` says, each from a multiple of 16 bytes.
#[kernel]
#[launch_bounds(THREADS, 2)]
pub unsafe fn heads_of_64(
    q: *const bf16,
    k: *const bf16,
    v: *const bf16,
    output: *mut bf16,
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
#[launch_bounds(THREADS, 2)]
pub unsafe fn heads_of_128(
    q: *const bf16,
    k: *const bf16,
    v: *const bf16,
    output: *mut bf16,
    heads: Heads,
) {
    unsafe { attend::<16>([q, k, v], output, heads) }
}
