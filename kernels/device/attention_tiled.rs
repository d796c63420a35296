//! FlashAttention in plain `f32`: a block's queries share each tile of keys and values.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/heads.rs"]
mod heads;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;

use cuda_std::{GpuFloat, kernel, shared::dynamic_shared_mem, thread};
use groups::across_group;
use heads::{Heads, TILED};
use kernel_support::launch_bounds;
use quad::Quad;
use running::{Running, one_over};

// ANCHOR: whole
// ANCHOR: tile
/// The keys in a tile: 16.
const KEYS: usize = TILED.keys as usize;
/// So many neighbouring threads share a query: 4.
const SHARERS: usize = (TILED.threads / TILED.queries) as usize;

/// A query, a key or a value. Each sharer has `QUADS` quads of it, and they take turns.
type Vector<const QUADS: usize> = [[Quad<f32>; SHARERS]; QUADS];
type Tile<const QUADS: usize> = [Vector<QUADS>; KEYS];
// ANCHOR_END: tile

// ANCHOR: fill
/// The block copies a tile from `rows`. Past the first `count` of them it is zeros.
///
/// # Safety
/// There must be so many rows. No thread may read `tile` between the barriers round this call.
#[inline(always)]
unsafe fn fill<const QUADS: usize>(tile: *mut Tile<QUADS>, rows: *const f32, count: u32) {
    let quads_in_a_row = QUADS * SHARERS;
    for turn in 0..KEYS * quads_in_a_row / TILED.threads as usize {
        let place = turn * TILED.threads as usize + thread::thread_idx_x() as usize;
        let mut quad = Quad([0.0; 4]);
        if place / quads_in_a_row < count as usize {
            quad = unsafe { *rows.cast::<Quad<f32>>().add(place) };
        }
        unsafe { *tile.cast::<Quad<f32>>().add(place) = quad };
    }
}
// ANCHOR_END: fill

// ANCHOR: score
/// The dot product of a query and a key. Each sharer does its own quads, and all get the sum.
///
/// # Safety
/// The whole warp must call it.
#[inline(always)]
unsafe fn dot<const QUADS: usize>(
    query: &[Quad<f32>; QUADS],
    key: &Vector<QUADS>,
    sharer: usize,
) -> f32 {
    let mut own_sum = 0.0;
    for j in 0..QUADS {
        let from_key = key[j][sharer];
        for i in 0..4 {
            own_sum = GpuFloat::mul_add(query[j].0[i], from_key.0[i], own_sum);
        }
    }
    unsafe { across_group(own_sum, SHARERS as u32, |a, b| a + b) }
}
// ANCHOR_END: score

/// The whole of a kernel, for heads of `16 * QUADS` numbers.
///
/// # Safety
/// As for `heads_of_64`.
#[inline(always)]
unsafe fn attend<const QUADS: usize>([q, k, v]: [*const f32; 3], output: *mut f32, heads: Heads) {
    // ANCHOR: place
    let key_tile = dynamic_shared_mem::<Tile<QUADS>>();
    let value_tile = unsafe { key_tile.add(1) };
    let (head, first_query) = heads.tile_of(thread::block_idx_x(), TILED.queries);
    let query = first_query + thread::thread_idx_x() / SHARERS as u32;
    let sharer = thread::thread_idx_x() as usize % SHARERS;

    // The query stays in registers. A spare thread repeats the last, since it must help with the tiles.
    let start = heads.query_start(head, query.min(heads.queries - 1));
    let mut own_query = [Quad([0.0; 4]); QUADS];
    for j in 0..QUADS {
        own_query[j] = unsafe { (*q.add(start).cast::<Vector<QUADS>>())[j][sharer] };
    }
    let mut running = Running::START;
    let mut accumulators = [[0.0; 4]; QUADS];
    // ANCHOR_END: place

    // ANCHOR: loop
    // The block's last query sees the most keys. Tiles beyond those are never read.
    let block_keys = heads.visible(first_query + TILED.queries - 1);
    for first_key in (0..block_keys).step_by(KEYS) {
        let key_start = heads.key_start(head, first_key);
        unsafe { fill(key_tile, k.add(key_start), block_keys - first_key) };
        unsafe { fill(value_tile, v.add(key_start), block_keys - first_key) };
        thread::sync_threads();

        // 1. This tile's scores, which never leave the registers.
        let mut scores = [0.0; KEYS];
        let mut tile_greatest = f32::MIN;
        for key in 0..KEYS {
            let score = unsafe { dot(&own_query, &(*key_tile)[key], sharer) } * heads.scale;
            let is_visible = first_key + (key as u32) < heads.visible(query);
            scores[key] = if is_visible { score } else { f32::NEG_INFINITY };
            tile_greatest = tile_greatest.max(scores[key]);
        }

        // 2. One correction serves the whole tile.
        let correction = running.raise_to(tile_greatest);
        for j in 0..QUADS {
            for i in 0..4 {
                accumulators[j][i] *= correction;
            }
        }

        // 3. Add each value, times its weight.
        for key in 0..KEYS {
            let weight = running.add(scores[key]);
            for j in 0..QUADS {
                let value = unsafe { (*value_tile)[key][j][sharer] };
                for i in 0..4 {
                    accumulators[j][i] = GpuFloat::mul_add(weight, value.0[i], accumulators[j][i]);
                }
            }
        }
        thread::sync_threads();
    }
    // ANCHOR_END: loop

    // ANCHOR: finish
    if query < heads.queries {
        let share = one_over(running.total);
        for j in 0..QUADS {
            let result = Quad(accumulators[j].map(|sum| sum * share));
            unsafe { (*output.add(start).cast::<Vector<QUADS>>())[j][sharer] = result };
        }
    }
    // ANCHOR_END: finish
}

/// For heads of 64.
///
/// # Safety
/// Launch a block of `TILED.threads` for each `TILED.queries` of each head along x, with shared memory
/// for two tiles. The buffers must be as `heads` says, each from a multiple of 16 bytes.
#[kernel]
#[launch_bounds(TILED.threads, 2)]
pub unsafe fn heads_of_64(
    q: *const f32,
    k: *const f32,
    v: *const f32,
    output: *mut f32,
    heads: Heads,
) {
    unsafe { attend::<4>([q, k, v], output, heads) }
}
// ANCHOR_END: whole

/// For heads of 128.
///
/// # Safety
/// As for `heads_of_64`.
#[kernel]
#[launch_bounds(TILED.threads, 2)]
pub unsafe fn heads_of_128(
    q: *const f32,
    k: *const f32,
    v: *const f32,
    output: *mut f32,
    heads: Heads,
) {
    unsafe { attend::<8>([q, k, v], output, heads) }
}
