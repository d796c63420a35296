//! The product for an H100 or H200: C = A·Bᵀ, from `bf16` to `f32`.
//!
//! A cluster of two blocks makes a 256×256 square of C, and goes on to another. In each block, one
//! thread has the TMA copy tiles of A and B into shared memory, and two warpgroups multiply them.

#[path = "common/fragments.rs"]
mod fragments;
#[path = "common/grouped_order.rs"]
mod grouped_order;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/tensor_map.rs"]
mod tensor_map;

use cuda_std::{kernel, shared::dynamic_shared_mem, thread};
use fragments::store;
use kernel_support::hopper::{
    MapAddress, Mbarrier, begin_products, bulk_copy, bulk_copy_multicast, cluster_rank,
    commit_products, matrix_descriptor, sync_cluster, wait_for_products, wgmma_bf16,
};
use kernel_support::launch_bounds;
use kernel_support::tensor::shared_address;
use shapes::{HOPPER_BOX, HOPPER_SQUARE, HOPPER_STAGES, HOPPER_THREADS};
use tensor_map::TensorMap;

kernel_support::requires!(sm_90a);

// ANCHOR: layout
/// One bulk copy brings a box of 128 rows by 64 of k.
const BOX_ROWS: u32 = HOPPER_BOX.0 as u32;
const TILE_K: u32 = HOPPER_BOX.1 as u32;
/// At two bytes a number, a row is 128 bytes, and a box is 16,384.
const ROW_BYTES: u32 = 2 * TILE_K;
const BOX_BYTES: u32 = BOX_ROWS * ROW_BYTES;
/// A stage is a tile of A, which is one box, and then a tile of B, which is two.
const STAGE_BYTES: u32 = 3 * BOX_BYTES;
/// The stages in the ring: 4.
const STAGES: u32 = HOPPER_STAGES as u32;
// ANCHOR_END: layout

// ANCHOR: ring
/// The room that one mbarrier takes in shared memory.
const MBARRIER_BYTES: u32 = 8;

/// A thread's place in the ring of stages.
#[derive(Clone, Copy)]
struct Turn {
    /// The shared address of stage 0. The mbarriers follow the last stage, two for each.
    ring: u32,
    /// How many stages this thread has been through since the kernel began.
    number: u32,
}

impl Turn {
    /// The shared address of this turn's stage.
    fn stage(self) -> u32 {
        self.ring + self.number % STAGES * STAGE_BYTES
    }

    /// The mbarrier whose phase ends when the stage has been filled.
    fn full(self) -> Mbarrier {
        let mbarriers = self.ring + STAGES * STAGE_BYTES;
        Mbarrier(mbarriers + self.number % STAGES * (2 * MBARRIER_BYTES))
    }

    /// The mbarrier whose phase ends when every consumer has finished with the stage.
    fn empty(self) -> Mbarrier {
        let Mbarrier(full) = self.full();
        Mbarrier(full + MBARRIER_BYTES)
    }

    /// How many times the ring has gone round, which is the number of both mbarriers' phase.
    fn lap(self) -> u32 {
        self.number / STAGES
    }

    /// The turn after this one.
    fn next(self) -> Turn {
        Turn { ring: self.ring, number: self.number.wrapping_add(1) }
    }

    /// The turn before this one.
    fn previous(self) -> Turn {
        Turn { ring: self.ring, number: self.number.wrapping_sub(1) }
    }
}
// ANCHOR_END: ring

// ANCHOR: produce
/// The blocks in a cluster, and a mask with a bit for each of them.
const CLUSTER_BLOCKS: u32 = 2;
const BOTH_BLOCKS: u16 = 0b11;

/// Starts every copy for the block's tile of C at `top` and `left`, each when its stage is empty.
///
/// # Safety
/// One thread in each block of the cluster must make this call, with the same `left` and `steps`,
/// after the mbarriers have been set up. The maps must be as `product` asks.
#[inline(always)]
unsafe fn produce(turn: &mut Turn, a: MapAddress, b: MapAddress, top: u32, left: u32, steps: u32) {
    let rank = cluster_rank();
    for step in 0..steps {
        let first_k = step * TILE_K;
        // Wait until the consumers have finished with what the stage held on the last lap.
        let last_lap = turn.lap().wrapping_sub(1);
        unsafe { turn.empty().wait(last_lap) };
        // The stage will be full when three boxes have come, whichever block asked for them.
        unsafe { turn.full().arrive_expecting(STAGE_BYTES) };

        // The tile of A is for this block alone.
        unsafe { bulk_copy(turn.stage(), a, (top, first_k), turn.full()) };

        // Both blocks want the same tile of B, so each fetches one of its two boxes for both.
        let b_box = turn.stage() + (1 + rank) * BOX_BYTES;
        let b_row = left + rank * BOX_ROWS;
        unsafe { bulk_copy_multicast(b_box, b, (b_row, first_k), turn.full(), BOTH_BLOCKS) };

        *turn = turn.next();
    }
}
// ANCHOR_END: produce

// ANCHOR: release
/// Tells both blocks' producers that this warp has finished with a stage.
///
/// # Safety
/// The warp's products from that stage must be over, and both blocks must still be running.
#[inline(always)]
unsafe fn release(turn: Turn, lane: u32) {
    // Lane 0 tells the block of rank 0, and lane 1 the block of rank 1.
    if lane < CLUSTER_BLOCKS {
        unsafe { turn.empty().arrive_in(lane) };
    }
}
// ANCHOR_END: release

// ANCHOR: wgmma_shape
/// One `wgmma` makes 64 rows of C, from 16 of k.
const WGMMA_ROWS: u32 = 64;
const WGMMA_K: u32 = 16;
/// So a stage takes four, one for each quarter of its 64 of k.
const QUARTERS: u64 = (TILE_K / WGMMA_K) as u64;
/// A descriptor counts in units of 16 bytes, so a quarter's 32 bytes add 2 to it.
const QUARTER_UNITS: u64 = (2 * WGMMA_K / 16) as u64;
/// A warp's 16×256 of C is 32 fragments of 16×8, side by side.
const ACROSS: usize = 32;
// ANCHOR_END: wgmma_shape

// ANCHOR: consume
/// Works out a warpgroup's 64×256 of the block's tile of C, in place of what `accumulators` held.
///
/// # Safety
/// All four warps of `warpgroup` must make this call together, after the mbarriers have been set
/// up. `steps` must be at least 1, and the same as the producers'.
#[inline(always)]
unsafe fn consume(
    turn: &mut Turn,
    warpgroup: u32,
    accumulators: &mut [[f32; 4]; ACROSS],
    steps: u32,
) {
    let lane = thread::thread_idx_x() % 32;
    for step in 0..steps {
        // ANCHOR: descriptors
        // This warpgroup's 64 rows of the tile of A, and the whole tile of B.
        let a = matrix_descriptor(turn.stage() + warpgroup * WGMMA_ROWS * ROW_BYTES);
        let b = matrix_descriptor(turn.stage() + BOX_BYTES);
        // ANCHOR_END: descriptors
        unsafe { turn.full().wait(turn.lap()) };

        // ANCHOR: products
        begin_products();
        for quarter in 0..QUARTERS {
            let along_k = quarter * QUARTER_UNITS;
            // The very first product replaces the accumulators, and the rest add to them.
            let adds = step > 0 || quarter > 0;
            unsafe { wgmma_bf16(a + along_k, b + along_k, accumulators, adds) };
        }
        commit_products();
        // ANCHOR_END: products

        // Leave those running. Wait only for the previous step's, and give its stage back.
        wait_for_products::<1>();
        if step > 0 {
            unsafe { release(turn.previous(), lane) };
        }
        *turn = turn.next();
    }
    // The final step has no later one to do that for it.
    wait_for_products::<0>();
    unsafe { release(turn.previous(), lane) };
}
// ANCHOR_END: consume

// ANCHOR: corner
/// In the grouped order, clusters go down so many rows of squares before they move across.
const GROUP_ROWS: u32 = 8;

/// The row and column of C at which this block's half of a square starts. `squares` says how many
/// C has, down and across.
#[inline(always)]
fn corner(square: u32, squares: (usize, usize)) -> (u32, u32) {
    let (square_row, square_column) = grouped_order::tile_at(square, squares, GROUP_ROWS);
    // The block of rank 0 has the upper 128 rows, and that of rank 1 the lower.
    let top = (square_row * HOPPER_SQUARE) as u32 + cluster_rank() * BOX_ROWS;
    let left = (square_column * HOPPER_SQUARE) as u32;
    (top, left)
}
// ANCHOR_END: corner

// ANCHOR: kernel
/// The warps that multiply: two warpgroups. The producer is in one more warp, after them.
const CONSUMER_WARPS: u32 = 8;
const WARPGROUP_THREADS: u32 = 4 * 32;
/// The 128-byte swizzle repeats every 8 rows, and a box must start where it does.
const SWIZZLE_BYTES: u32 = 8 * ROW_BYTES;

/// A·Bᵀ, as a persistent kernel: each cluster makes one square of C after another.
///
/// # Safety
/// Launch an even number of blocks of `HOPPER_THREADS` threads and `HOPPER_SHARED` bytes, along x. The
/// maps must be of an m×k and an n×k matrix, with `HOPPER_BOX` and the 128-byte swizzle, where m, n
/// and k are from 1 to 2³⁰. `c` must have room for m×n numbers.
#[kernel]
#[launch_bounds(HOPPER_THREADS, 1, 2)] // one block on a multiprocessor, in clusters of two
pub unsafe fn product(_a: TensorMap, _b: TensorMap, c: *mut f32, m: usize, n: usize, k: usize) {
    // ANCHOR: set_up
    let thread = thread::thread_idx_x();
    let ring = shared_address(dynamic_shared_mem::<u8>()).next_multiple_of(SWIZZLE_BYTES);
    let mut turn = Turn { ring, number: 0 };
    // Threads 0 to 3 each set up one stage's mbarriers.
    if thread < STAGES {
        let own = Turn { ring, number: thread };
        unsafe { own.full().init(1) };
        unsafe { own.empty().init(CLUSTER_BLOCKS * CONSUMER_WARPS) };
    }
    sync_cluster();
    // ANCHOR_END: set_up

    // ANCHOR: squares
    let squares_down = m.div_ceil(HOPPER_SQUARE);
    let squares_across = n.div_ceil(HOPPER_SQUARE);
    let steps = (k as u32).div_ceil(TILE_K);
    // This cluster takes the square with its own number, and then strides by the clusters' count.
    let cluster = thread::block_idx_x() / CLUSTER_BLOCKS;
    let square_count = (squares_down * squares_across) as u32;
    let clusters = thread::grid_dim_x().div_ceil(CLUSTER_BLOCKS);
    let our_squares = (cluster..square_count).step_by(clusters as usize);
    // ANCHOR_END: squares

    // ANCHOR: roles
    if thread < 32 * CONSUMER_WARPS {
        // One row of fragments, in the form that `store` takes.
        let mut accumulators = [[[0.0; 4]; ACROSS]; 1];
        for square in our_squares {
            let (top, left) = corner(square, (squares_down, squares_across));
            let warpgroup = thread / WARPGROUP_THREADS;
            unsafe { consume(&mut turn, warpgroup, &mut accumulators[0], steps) };
            // Each warp has 16 rows of the block's tile.
            let warp = thread / 32;
            let warp_top = top + warp * 16;
            unsafe { store(&accumulators, c, warp_top as usize, left as usize, m, n) };
        }
    } else if thread.is_multiple_of(32) {
        // The addresses of this kernel's parameters 0 and 1, which are `_a` and `_b`.
        let a = kernel_support::tensor_map!(product, 0);
        let b = kernel_support::tensor_map!(product, 1);
        for square in our_squares {
            let (top, left) = corner(square, (squares_down, squares_across));
            unsafe { produce(&mut turn, a, b, top, left, steps) };
        }
    }
    // Neither block may end while the other can still arrive at its mbarriers.
    sync_cluster();
    // ANCHOR_END: roles
}
// ANCHOR_END: kernel
