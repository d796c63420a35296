//! FlashAttention in `bf16` for an H100 or H200: the tensor cores work on while the softmax is done.

#[path = "common/fragments.rs"]
mod fragments;
#[path = "common/groups.rs"]
mod groups;
#[path = "common/heads.rs"]
mod heads;
#[path = "flash/pipe.rs"]
mod pipe;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/running.rs"]
mod running;
#[path = "flash/strip.rs"]
mod strip;
#[path = "common/tensor_map.rs"]
mod tensor_map;

use cuda_std::{bf16, kernel, shared::dynamic_shared_mem, thread};
use heads::{Heads, hopper};
use kernel_support::hopper::{
    MapAddress, arrive_named, begin_products, claim_registers, commit_products, descriptor_along_n,
    fence_async_proxy, give_up_registers, matrix_descriptor, pin_sums, sync_named,
    wait_for_products, wgmma_bf16_from_registers, wgmma_bf16_tile,
};
use kernel_support::tensor::shared_address;
use kernel_support::warp::{ALL_LANES, shuffle};
use kernel_support::{launch_bounds, tensor_map};
use pipe::{BOX_COLUMNS, MBARRIER_BYTES, Pipe, ROW_BYTES};
use strip::{Strip, as_wide_input, correct, mask};
use tensor_map::TensorMap;

kernel_support::requires!(sm_90a);

// ANCHOR: whole
/// The keys in a tile, 128, and the same in fragments of 8 and in steps of 16.
const KEYS: u32 = hopper(2).keys;
const KEY_FRAGMENTS: usize = KEYS as usize / 8;
const KEY_STEPS: usize = KEYS as usize / 16;
/// A warpgroup's threads, and its queries.
const WARPGROUP: u32 = 128;
const WARPGROUP_QUERIES: u32 = 64;
/// A descriptor counts in units of so many bytes.
const DESCRIPTOR_UNIT: u32 = 16;
/// The 128-byte swizzle repeats every 8 rows, and a box must start where it does.
const SWIZZLE_BYTES: u32 = 8 * ROW_BYTES;

type Scores = [[f32; 4]; KEY_FRAGMENTS];
type Weights = [[u32; 4]; KEY_STEPS];

struct Pipes {
    queries: Pipe,
    keys: Pipe,
    values: Pipe,
}

// ANCHOR: tasks
/// One tile of queries, and how many tiles of keys it needs.
#[derive(Clone, Copy)]
struct Task {
    head: u32,
    first_query: u32,
    key_tiles: u32,
}

/// Calls `work` with each of this block's tasks. Under a causal mask it takes them in pairs, a long
/// one with a short one, so that every block has as much to do.
#[inline(always)]
fn each_task(heads: Heads, tile_queries: u32, mut work: impl FnMut(Task)) {
    let tiles = heads.queries.div_ceil(tile_queries);
    let shares = tiles.div_ceil(1 + heads.is_causal);
    let mut number = thread::block_idx_x();
    while number < heads.count * shares {
        let head = number / shares;
        let short = number % shares;
        let mut tile = if heads.is_causal == 1 { tiles - 1 - short } else { short };
        loop {
            let first_query = tile * tile_queries;
            let key_tiles = heads.visible(first_query + tile_queries - 1).div_ceil(KEYS).max(1);
            work(Task { head, first_query, key_tiles });
            if tile == short {
                break;
            }
            tile = short;
        }
        number += thread::grid_dim_x();
    }
}
// ANCHOR_END: tasks

// ANCHOR: produce
/// Sends every tile that a task needs.
///
/// # Safety
/// One thread makes this call, after the mbarriers have been set up.
#[inline(always)]
unsafe fn produce(pipes: &mut Pipes, [q, k, v]: [MapAddress; 3], heads: Heads, task: Task) {
    let key_head = task.head / heads.group;
    unsafe { pipes.queries.send(q, task.head, task.first_query) };
    for tile in 0..task.key_tiles {
        unsafe { pipes.keys.send(k, key_head, tile * KEYS) };
        unsafe { pipes.values.send(v, key_head, tile * KEYS) };
    }
}
// ANCHOR_END: produce

// ANCHOR: products
/// Starts the first product: the warpgroup's queries times a tile of keys.
///
/// # Safety
/// All four warps must make this call together, with the shared addresses of tiles that have arrived.
#[inline(always)]
unsafe fn start_scores(pipes: &Pipes, queries: u32, keys: u32, scores: &mut Scores) {
    let (queries, keys) = (matrix_descriptor(queries), matrix_descriptor(keys));
    begin_products();
    for i in 0..pipes.keys.boxes {
        for step in 0..BOX_COLUMNS / 16 {
            // Sixteen more numbers of the head are 32 bytes further along a row.
            let offset =
                |pipe: Pipe| u64::from((i * pipe.box_bytes() + 32 * step) / DESCRIPTOR_UNIT);
            let (a, b) = (queries + offset(pipes.queries), keys + offset(pipes.keys));
            unsafe { wgmma_bf16_tile::<KEY_FRAGMENTS, false>(a, b, scores, i + step > 0) };
        }
    }
    commit_products();
}

/// Starts the second: the weights, straight from registers, times the next tile of values.
///
/// # Safety
/// All four warps must make this call together, and the producer must send such a tile.
#[inline(always)]
unsafe fn start_blend<const ACROSS: usize>(
    values: Pipe,
    weights: &Weights,
    accumulators: &mut [[f32; 4]; ACROSS],
) {
    let tile = descriptor_along_n(unsafe { values.receive() }, values.box_bytes());
    pin_sums(accumulators);
    begin_products();
    for step in 0..KEY_STEPS {
        let offset = u64::from(16 * step as u32 * ROW_BYTES / DESCRIPTOR_UNIT);
        unsafe { wgmma_bf16_from_registers(weights[step], tile + offset, accumulators) };
    }
    commit_products();
}

#[inline(always)]
fn rounded(scores: &Scores) -> Weights {
    let mut weights = [[0; 4]; KEY_STEPS];
    for step in 0..KEY_STEPS {
        weights[step] = as_wide_input::<bf16>(scores[2 * step], scores[2 * step + 1]);
    }
    weights
}
// ANCHOR_END: products

// ANCHOR: turns
/// The consumers take turns to start their products, so that one multiplies while another does its
/// softmax. Each waits at a named barrier of its own, and the one before it opens that.
#[derive(Clone, Copy)]
struct Turns {
    consumer: u32,
    consumers: u32,
}

impl Turns {
    #[inline(always)]
    fn wait(self) {
        sync_named(1 + self.consumer, 2 * WARPGROUP);
    }

    #[inline(always)]
    fn pass_on(self) {
        let is_last = self.consumer + 1 == self.consumers;
        let next = if is_last { 0 } else { self.consumer + 1 };
        arrive_named(1 + next, 2 * WARPGROUP);
    }
}
// ANCHOR_END: turns

/// Works out a warpgroup's 64 queries of a task, for heads of `8 * ACROSS` numbers.
///
/// # Safety
/// Every consumer must make this call, with the task that the producer has.
#[inline(always)]
unsafe fn consume<const ACROSS: usize>(
    pipes: &mut Pipes,
    turns: Turns,
    heads: Heads,
    task: Task,
    output: *mut bf16,
) {
    // ANCHOR: first_tile
    let top = turns.consumer * WARPGROUP_QUERIES;
    let first_query = task.first_query + top + thread::thread_idx_x() % WARPGROUP / 32 * 16;
    let all_see = heads.visible(task.first_query + top);
    let mut strip = Strip::START;
    let mut weigh = |scores: &mut Scores, tile: u32| {
        pin_sums(scores);
        if (tile + 1) * KEYS > all_see {
            mask(scores, heads, first_query, tile * KEYS);
        }
        unsafe { strip.weigh(scores, heads) }
    };
    let mut scores = [[0.0; 4]; KEY_FRAGMENTS];
    let mut accumulators = [[0.0; 4]; ACROSS];

    unsafe {
        // Get one tile ahead.
        let queries = pipes.queries.receive() + top * ROW_BYTES;
        let keys = pipes.keys.receive();
        turns.wait();
        start_scores(pipes, queries, keys, &mut scores);
        turns.pass_on();
        wait_for_products::<0>();
        pipes.keys.release();
        weigh(&mut scores, 0);
        let mut weights = rounded(&scores);
        // ANCHOR_END: first_tile

        // ANCHOR: loop
        for tile in 1..task.key_tiles {
            // Start this tile's scores, and then the last tile's blend.
            let keys = pipes.keys.receive();
            turns.wait();
            start_scores(pipes, queries, keys, &mut scores);
            start_blend(pipes.values, &weights, &mut accumulators);
            turns.pass_on();

            // The scores are ready first. Weigh them while the blend goes on.
            wait_for_products::<1>();
            pipes.keys.release();
            let corrections = weigh(&mut scores, tile);

            wait_for_products::<0>();
            pin_sums(&mut accumulators);
            pipes.values.release();
            correct(&mut accumulators, corrections);
            weights = rounded(&scores);
        }
        // ANCHOR_END: loop

        // ANCHOR: last_tile
        pipes.queries.release();
        start_blend(pipes.values, &weights, &mut accumulators);
        wait_for_products::<0>();
        pin_sums(&mut accumulators);
        pipes.values.release();
        strip.store(&accumulators, output, heads, (task.head, first_query));
        // ANCHOR_END: last_tile
    }
}

/// The whole of a kernel. Each of its `CONSUMERS` warpgroups claims so many `REGISTERS` a thread.
///
/// # Safety
/// As for `heads_of_128`.
#[inline(always)]
unsafe fn attend<const ACROSS: usize, const CONSUMERS: u32, const REGISTERS: usize>(
    maps: [MapAddress; 3],
    output: *mut bf16,
    heads: Heads,
) {
    // Shared memory holds the mbarriers, and then each pipe's stages.
    let tile_queries = hopper(CONSUMERS).queries;
    let memory = shared_address(dynamic_shared_mem::<u8>());
    let pipe = |number: u32, stages: u32, rows: u32| {
        let mbarriers = memory + number * MBARRIER_BYTES;
        Pipe { stages, mbarriers, rows, boxes: 8 * ACROSS as u32 / BOX_COLUMNS, passed: 0 }
    };
    let queries =
        pipe(0, (memory + 3 * MBARRIER_BYTES).next_multiple_of(SWIZZLE_BYTES), tile_queries);
    let keys = pipe(1, queries.end(), KEYS);
    let values = pipe(2, keys.end(), KEYS);
    let mut pipes = Pipes { queries, keys, values };
    let thread = thread::thread_idx_x();
    if thread == 0 {
        for pipe in [queries, keys, values] {
            unsafe { pipe.init(4 * CONSUMERS) };
        }
        fence_async_proxy();
    }
    thread::sync_threads();

    // ANCHOR: roles
    // The shuffle shows the compiler that a warp's lanes agree, so it can keep one copy of each address.
    let warpgroup = unsafe { shuffle(ALL_LANES, thread / WARPGROUP, 0) };
    if warpgroup == 0 {
        // The producer needs few registers, and the consumers all that they can get.
        unsafe { give_up_registers::<24>() };
        if thread == 0 {
            each_task(heads, tile_queries, |task| unsafe {
                produce(&mut pipes, maps, heads, task)
            });
        }
    } else {
        unsafe { claim_registers::<REGISTERS>() };
        let turns = Turns { consumer: warpgroup - 1, consumers: CONSUMERS };
        if warpgroup == CONSUMERS {
            turns.pass_on();
        }
        each_task(heads, tile_queries, |task| unsafe {
            consume::<ACROSS>(&mut pipes, turns, heads, task, output)
        });
        // Take the turn that was passed on last, so that no barrier is left half open.
        if turns.consumer == 0 {
            turns.wait();
        }
    }
    // ANCHOR_END: roles
}

/// For heads of 128, with two consumers.
///
/// # Safety
/// Launch blocks of `hopper`'s threads and `hopper_shared` bytes, along x. Each map must be of a stack
/// of heads, with the 128-byte swizzle and a box of 64 columns and a tile's rows. `output` must be as
/// `heads` says, from a multiple of 16 bytes.
#[kernel]
#[launch_bounds(hopper(2).threads, 1)]
pub unsafe fn heads_of_128(
    _q: TensorMap,
    _k: TensorMap,
    _v: TensorMap,
    output: *mut bf16,
    heads: Heads,
) {
    let maps =
        [tensor_map!(heads_of_128, 0), tensor_map!(heads_of_128, 1), tensor_map!(heads_of_128, 2)];
    unsafe { attend::<16, 2, 240>(maps, output, heads) }
}
// ANCHOR_END: whole

/// For heads of 64, with two consumers.
///
/// # Safety
/// As for `heads_of_128`.
#[kernel]
#[launch_bounds(hopper(2).threads, 1)]
pub unsafe fn heads_of_64(
    _q: TensorMap,
    _k: TensorMap,
    _v: TensorMap,
    output: *mut bf16,
    heads: Heads,
) {
    let maps =
        [tensor_map!(heads_of_64, 0), tensor_map!(heads_of_64, 1), tensor_map!(heads_of_64, 2)];
    unsafe { attend::<8, 2, 240>(maps, output, heads) }
}

/// For heads of 64, with three. The products are half as long, so there is more softmax to hide.
///
/// # Safety
/// As for `heads_of_128`.
#[kernel]
#[launch_bounds(hopper(3).threads, 1)]
pub unsafe fn taller_64(
    _q: TensorMap,
    _k: TensorMap,
    _v: TensorMap,
    output: *mut bf16,
    heads: Heads,
) {
    let maps = [tensor_map!(taller_64, 0), tensor_map!(taller_64, 1), tensor_map!(taller_64, 2)];
    unsafe { attend::<8, 3, 160>(maps, output, heads) }
}
