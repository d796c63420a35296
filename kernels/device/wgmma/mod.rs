//! The library's product for an H100 or H200: `hopper.rs`, widened to every kind of shape.
//!
//! It takes B either way round, has tiles of several sizes, can split k, and writes `f32` or `bf16`.
//! The kernels are in the files `wgmma_*.rs`, so that the driver compiles only what a program uses.

#![allow(dead_code)]

#[path = "../common/grouped_order.rs"]
mod grouped_order;
mod outbox;
#[path = "../common/quad.rs"]
mod quad;
mod ring;
#[path = "../common/tensor_tiling.rs"]
pub mod tensor_tiling;

use super::jobs::{Target, TensorProduct};
use cuda_std::{bf16, shared::dynamic_shared_mem, thread};
use kernel_support::hopper::{
    MapAddress, begin_products, bulk_copy, bulk_copy_multicast, commit_products,
    descriptor_along_n, fence_async_proxy, matrix_descriptor, sync_cluster, wait_for_bulk_stores,
    wait_for_products, wgmma_bf16_tile,
};
use kernel_support::tensor::shared_address;
use outbox::Outbox;
use quad::Quad;
use ring::Place;
use tensor_tiling::{BOX, BOX_BYTES, CHUNK_ROWS, OUTBOX_BYTES, TensorTiling};

/// One `wgmma` takes so much of k.
const WGMMA_K: u32 = 16;
/// A descriptor counts in units of so many bytes.
const DESCRIPTOR_UNIT: u32 = 16;
/// The 128-byte swizzle repeats every 8 rows, and a box must start where it does.
const SWIZZLE_BYTES: u32 = 8 * 128;

/// One tile of C, over one part of k.
struct Task {
    part: u32,
    top: u32,
    left: u32,
    first_step: u32,
    steps: u32,
}

/// Calls `work` with each of this block's tasks. Its cluster strides by the clusters' count.
#[inline(always)]
fn each_task(tiling: TensorTiling, job: TensorProduct, mut work: impl FnMut(Task)) {
    let (rows, columns) = tiling.cluster_tile();
    let down = job.m.div_ceil(rows);
    let across = job.n.div_ceil(columns);
    let rank = thread::block_idx_x() % tiling.cluster;
    let clusters = thread::grid_dim_x() / tiling.cluster;
    let mut number = thread::block_idx_x() / tiling.cluster;
    while number < down * across * job.parts {
        let part = number / (down * across);
        let tile = number % (down * across);
        let tiles = (down as usize, across as usize);
        let (tile_row, tile_column) = grouped_order::tile_at(tile, tiles, job.group_rows);
        let top = tile_row as u32 * rows + rank * tiling.down * BOX;
        let left = tile_column as u32 * columns;
        let first_step = part * job.steps_in_a_part;
        let steps = job.steps_in_a_part.min(job.steps - first_step);
        work(Task { part, top, left, first_step, steps });
        number += clusters;
    }
}

/// Starts every copy for a task, each when its stage is empty. A step brings `stage_fill` bytes.
///
/// # Safety
/// One thread in each block of the cluster must make this call, after the mbarriers have been set up.
#[inline(always)]
unsafe fn produce<const B_ALONG_N: bool>(
    tiling: TensorTiling,
    place: &mut Place,
    [a, b]: [MapAddress; 2],
    task: Task,
    stage_fill: u32,
) {
    let rank = thread::block_idx_x() % tiling.cluster;
    let whole_cluster = (1 << tiling.cluster) - 1;
    for step in task.first_step..task.first_step + task.steps {
        let first_k = step * BOX;
        let stage = place.stage(tiling);
        let full = place.full();
        unsafe { place.empty().wait(place.lap.wrapping_sub(1)) };
        unsafe { full.arrive_expecting(stage_fill) };
        for i in 0..tiling.down {
            unsafe { bulk_copy(stage + i * BOX_BYTES, a, (task.top + i * BOX, first_k), full) };
        }
        for j in 0..tiling.across {
            let to = stage + (tiling.down + j) * BOX_BYTES;
            let first_n = task.left + j * BOX;
            let corner = if B_ALONG_N { (first_k, first_n) } else { (first_n, first_k) };
            // A cluster's blocks take turns to fetch a box of B for them all.
            if tiling.cluster == 1 {
                unsafe { bulk_copy(to, b, corner, full) };
            } else if j % tiling.cluster == rank {
                unsafe { bulk_copy_multicast(to, b, corner, full, whole_cluster) };
            }
        }
        place.advance(tiling);
    }
}

/// Tells each producer in the cluster that this warp has finished with a stage.
///
/// # Safety
/// The warp's products from that stage must be over, and the whole cluster must still be running.
#[inline(always)]
unsafe fn release(tiling: TensorTiling, place: Place) {
    let lane = thread::thread_idx_x() % 32;
    if tiling.cluster == 1 && lane == 0 {
        unsafe { place.empty().arrive() };
    } else if tiling.cluster > 1 && lane < tiling.cluster {
        unsafe { place.empty().arrive_in(lane) };
    }
}

/// Works out a warpgroup's 64 rows of a tile of C, in place of what `accumulators` held.
///
/// # Safety
/// All four of its warps must make this call together, with the producers' `steps`, which is not 0.
#[inline(always)]
unsafe fn consume<const ACROSS: usize, const B_ALONG_N: bool>(
    tiling: TensorTiling,
    place: &mut Place,
    accumulators: &mut [[f32; 4]; ACROSS],
    steps: u32,
) {
    let warpgroup = thread::thread_idx_x() / 128;
    // The next 16 of k are further along a row of a box, or else 16 rows further down it.
    let along_a_row = u64::from(WGMMA_K * 2 / DESCRIPTOR_UNIT);
    let b_units = if B_ALONG_N { along_a_row * u64::from(BOX) } else { along_a_row };
    let mut previous = *place;
    for step in 0..steps {
        let stage = place.stage(tiling);
        let b_tile = stage + tiling.down * BOX_BYTES;
        let a = matrix_descriptor(stage + warpgroup * BOX_BYTES);
        let b = if B_ALONG_N {
            descriptor_along_n(b_tile, BOX_BYTES)
        } else {
            matrix_descriptor(b_tile)
        };
        unsafe { place.full().wait(place.lap) };

        begin_products();
        for quarter in 0..u64::from(BOX / WGMMA_K) {
            let adds = step > 0 || quarter > 0;
            let (a, b) = (a + quarter * along_a_row, b + quarter * b_units);
            unsafe { wgmma_bf16_tile::<ACROSS, B_ALONG_N>(a, b, accumulators, adds) };
        }
        commit_products();

        // Leave those running, and give back the stage of the step before.
        wait_for_products::<1>();
        if step > 0 {
            unsafe { release(tiling, previous) };
        }
        previous = *place;
        place.advance(tiling);
    }
    wait_for_products::<0>();
    unsafe { release(tiling, previous) };
}

/// The block's threads fill so many `bytes` with zeros.
///
/// # Safety
/// Both arguments must be multiples of 16, and nothing else may be using those bytes.
#[inline(always)]
unsafe fn clear(start: *mut u8, bytes: u32) {
    let mut quad = thread::thread_idx_x();
    while quad < bytes / 16 {
        unsafe { *start.cast::<Quad<u32>>().add(quad as usize) = Quad([0; 4]) };
        quad += thread::block_dim_x();
    }
}

/// The whole of a kernel. `ACROSS` is the tile's width in fragments of 8 columns.
///
/// # Safety
/// Launch whole clusters along x, with the tiling's threads and shared bytes. The first two maps must
/// be of A and B, with boxes of `BOX` columns and the 128-byte swizzle. `c` must have room for an m×n
/// matrix for each part, and no part may start past the end of k. If `job` says that there is a third
/// map, it must be of that stack of matrices, with a chunk as its box and the same swizzle.
#[inline(always)]
pub unsafe fn product<const ACROSS: usize, const B_ALONG_N: bool>(
    tiling: TensorTiling,
    [a_map, b_map, c_map]: [MapAddress; 3],
    c: Target,
    job: TensorProduct,
) {
    // Shared memory holds the ring, then each consumer's outbox, and then the mbarriers.
    let memory = dynamic_shared_mem::<u8>();
    let ring = shared_address(memory).next_multiple_of(SWIZZLE_BYTES);
    let outboxes = ring + tiling.stages() * tiling.stage_bytes();
    let mbarriers = outboxes + tiling.consumers() * OUTBOX_BYTES;
    let mut place = Place { ring, mbarriers, index: 0, lap: 0 };
    let wait_for_all = || if tiling.cluster > 1 { sync_cluster() } else { thread::sync_threads() };

    let thread = thread::thread_idx_x();
    if thread < tiling.stages() {
        let own = Place { index: thread, ..place };
        unsafe { own.full().init(1) };
        unsafe { own.empty().init(tiling.cluster * tiling.consumers()) };
    }
    // The TMA takes as long over a row of zeros as over any other. So an A with few rows comes in short
    // boxes, and the rest of its tiles is cleared just once.
    let unfilled = (BOX - job.a_box_rows) * (BOX_BYTES / BOX);
    let stage_fill = tiling.stage_bytes() - unfilled;
    for index in 0..tiling.stages() {
        let box_end = Place { index, ..place }.stage(tiling) + BOX_BYTES - shared_address(memory);
        unsafe { clear(memory.add((box_end - unfilled) as usize), unfilled) };
    }
    fence_async_proxy();
    wait_for_all();

    let warp = thread / 32;
    if warp < tiling.consumers() {
        let own_outbox = outboxes + warp * OUTBOX_BYTES - shared_address(memory);
        let room = unsafe { memory.add(own_outbox as usize) };
        let mut outbox = Outbox { room, sent: 0, c, c_map, job };
        let mut accumulators = [[0.0; 4]; ACROSS];
        each_task(tiling, job, |task| unsafe {
            consume::<ACROSS, B_ALONG_N>(tiling, &mut place, &mut accumulators, task.steps);
            let corner = [task.part, task.top + warp * CHUNK_ROWS, task.left];
            if c.number_bytes == 2 {
                outbox.send::<bf16, ACROSS>(&accumulators, corner);
            } else {
                outbox.send::<f32, ACROSS>(&accumulators, corner);
            }
        });
        wait_for_bulk_stores::<0>();
    } else if thread.is_multiple_of(32) {
        each_task(tiling, job, |task| unsafe {
            produce::<B_ALONG_N>(tiling, &mut place, [a_map, b_map], task, stage_fill);
        });
    }
    // No block may end while another can still arrive at its mbarriers.
    if tiling.cluster > 1 {
        sync_cluster();
    }
}

/// Makes a `#[kernel]` for each entry of `TILINGS` that it is given. A tensor map is found by its
/// kernel's name, so a generic function would not do.
macro_rules! kernels {
    (along_n: $along_n:literal; $($name:ident: $tiling:expr,)*) => {$(
        /// One tiling of the product.
        ///
        /// # Safety
        /// As for `wgmma::product`.
        #[cuda_std::kernel]
        #[kernel_support::launch_bounds($tiling.threads(), $tiling.resident, $tiling.cluster)]
        pub unsafe fn $name(_a: TensorMap, _b: TensorMap, _c: TensorMap, c: Target, job: TensorProduct) {
            let a_map = kernel_support::tensor_map!($name, 0);
            let b_map = kernel_support::tensor_map!($name, 1);
            let c_map = kernel_support::tensor_map!($name, 2);
            const ACROSS: usize = 8 * $tiling.across as usize;
            unsafe { wgmma::product::<ACROSS, $along_n>($tiling, [a_map, b_map, c_map], c, job) }
        }
    )*};
}
pub(crate) use kernels;
