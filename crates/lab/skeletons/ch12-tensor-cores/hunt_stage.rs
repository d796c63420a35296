//! This is the Hopper product cut down to one warpgroup, one producer and a ring of two stages.
//!
//! It is right when k is 128 or less, and that is all that its author tried. Run the check, read what
//! it finds, and mend it. There is a way that makes nobody wait any longer than now.
//!
//! `[[1, 2, 3, 0, 0, 0, 0, 0]]` with `[[4, 5, 6, 0, 0, 0, 0, 0]]` gives `[[32]]`.

use cuda_std::{kernel, shared::dynamic_shared_mem, thread};
use kernel_support::hopper::{
    MapAddress, Mbarrier, begin_products, bulk_copy, commit_products, matrix_descriptor,
    wait_for_products, wgmma_bf16,
};
use kernel_support::tensor::shared_address;

kernel_support::requires!(sm_90a);

/// The host's descriptor of a matrix, which `Stream::tensor_map` makes.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct TensorMap([u64; 16]);

/// A block's tile of C, and how far one step goes along k.
const TILE_ROWS: u32 = 64;
const TILE_COLUMNS: u32 = 256;
const TILE_K: u32 = 64;
/// A stage is a tile of A and then a tile of B, at two bytes a number.
const A_BYTES: u32 = TILE_ROWS * TILE_K * 2;
const STAGE_BYTES: u32 = A_BYTES + TILE_COLUMNS * TILE_K * 2;
const STAGES: u32 = 2;
/// The consumers are one warpgroup. The producer is the thread after them.
const CONSUMERS: u32 = 128;

/// The stages, and after them two mbarriers for each. It holds the shared address of the first.
#[derive(Clone, Copy)]
struct Ring(u32);

impl Ring {
    /// The shared address of the stage that this step uses.
    fn stage(self, step: u32) -> u32 {
        self.0 + step % STAGES * STAGE_BYTES
    }

    /// The mbarrier whose phase ends when that stage has been filled.
    fn full(self, step: u32) -> Mbarrier {
        Mbarrier(self.0 + STAGES * STAGE_BYTES + step % STAGES * 16)
    }

    /// The mbarrier whose phase ends when every consumer has given that stage back.
    fn empty(self, step: u32) -> Mbarrier {
        let Mbarrier(full) = self.full(step);
        Mbarrier(full + 8)
    }
}

/// Fills a stage for each step, with the rows of A from `top` and those of B from `left`.
///
/// # Safety
/// One thread must make this call, after the mbarriers have been set up.
unsafe fn produce(ring: Ring, a: MapAddress, b: MapAddress, top: u32, left: u32, steps: u32) {
    for step in 0..steps {
        let last_lap = (step / STAGES).wrapping_sub(1);
        let first_k = step * TILE_K;
        let full = ring.full(step);
        unsafe { ring.empty(step).wait(last_lap) };
        unsafe { full.arrive_expecting(STAGE_BYTES) };
        unsafe { bulk_copy(ring.stage(step), a, (top, first_k), full) };
        unsafe { bulk_copy(ring.stage(step) + A_BYTES, b, (left, first_k), full) };
    }
}

/// Multiplies each stage's tiles, and gives this thread's part of the sum.
///
/// # Safety
/// The whole warpgroup must make this call, after the mbarriers have been set up.
unsafe fn consume(ring: Ring, steps: u32) -> [[f32; 4]; 32] {
    // TODO: the mistake is in this function.
    let mut accumulators = [[0.0; 4]; 32];
    for step in 0..steps {
        let a = matrix_descriptor(ring.stage(step));
        let b = matrix_descriptor(ring.stage(step) + A_BYTES);
        unsafe { ring.full(step).wait(step / STAGES) };

        begin_products();
        // Each product takes 16 of k, which is 2 in a descriptor's units.
        for quarter in 0..4 {
            unsafe { wgmma_bf16(a + 2 * quarter, b + 2 * quarter, &mut accumulators, true) };
        }
        commit_products();

        wait_for_products::<1>();
        unsafe { ring.empty(step).arrive() };
    }
    wait_for_products::<0>();
    accumulators
}

/// Works out C = A·Bᵀ, where A is m×k and B is n×k, in `bf16`.
///
/// # Safety
/// Launch a block of 160 threads for each tile of C, with x along a row, and 82 KiB of shared memory.
/// Each map's box must be a tile, with the 128-byte swizzle. `c` must have room for m×n numbers.
#[kernel]
pub unsafe fn hunt_stage(_a: TensorMap, _b: TensorMap, c: *mut f32, m: usize, n: usize, k: usize) {
    let thread = thread::thread_idx_x();
    let top = TILE_ROWS * thread::block_idx_y();
    let left = TILE_COLUMNS * thread::block_idx_x();
    let steps = (k as u32).div_ceil(TILE_K);
    let ring = Ring(shared_address(dynamic_shared_mem::<u8>()).next_multiple_of(1024));
    if thread < STAGES {
        unsafe { ring.full(thread).init(1) };
        unsafe { ring.empty(thread).init(CONSUMERS) };
    }
    thread::sync_threads();

    if thread == CONSUMERS {
        let a = kernel_support::tensor_map!(hunt_stage, 0);
        let b = kernel_support::tensor_map!(hunt_stage, 1);
        unsafe { produce(ring, a, b, top, left, steps) };
    } else if thread < CONSUMERS {
        let accumulators = unsafe { consume(ring, steps) };
        // Each warp has 16 rows, as 32 fragments side by side.
        let warp = thread / 32;
        let lane = thread % 32;
        let first_row = (top + 16 * warp + lane / 4) as usize;
        let first_column = (left + 2 * (lane % 4)) as usize;
        for i in 0..4 {
            for fragment in 0..32 {
                let row = first_row + i / 2 * 8;
                let column = first_column + 8 * fragment + i % 2;
                if row < m && column < n {
                    unsafe { *c.add(row * n + column) = accumulators[fragment][i] };
                }
            }
        }
    }
}
