//! A small `bf16` product of any shape and alignment, on tensor cores, in one launch.
//!
//! A small product's time goes on waiting for loads. So several warps make the same tile of C,
//! each from its own share of k, and then add their tiles up.

#[path = "common/fragments.rs"]
mod fragments;
#[path = "common/jobs.rs"]
mod jobs;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/target.rs"]
mod target;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use fragments::{MMA_COLUMNS, MMA_ROWS, Operand, group_and_pair};
use jobs::Target;
use kernel_support::launch_bounds;
use kernel_support::tensor::mma_bf16_k16;
use shapes::{DIRECT_SIDE as SIDE, DIRECT_THREADS};

kernel_support::requires!(sm_80);

const THREADS: usize = DIRECT_THREADS as usize;
const WARPS: usize = THREADS / 32;
/// The tile, counted in fragments.
const DOWN: usize = SIDE / MMA_ROWS;
const ACROSS: usize = SIDE / MMA_COLUMNS;
/// How much of k one `mma` takes.
const STEP_K: usize = 16;
/// The numbers from one row of a warp's tile to the next, padded to spread the rows over the banks.
const PITCH: usize = SIDE + 8;

/// This warp's share of the tile at `(top, left)`: every `sharers`th step along k.
///
/// # Safety
/// All 32 lanes must call it. `a` and `b` must fit their buffers.
#[inline(always)]
unsafe fn multiply(
    a: Operand,
    b: Operand,
    (top, left): (usize, usize),
    (sharer, sharers): (usize, usize),
) -> [[[f32; 4]; ACROSS]; DOWN] {
    let (group, pair) = group_and_pair();
    let mut accumulators = [[[0.0; 4]; ACROSS]; DOWN];
    for first_k in (sharer * STEP_K..a.k).step_by(sharers.max(1) * STEP_K) {
        let (near, far) = (first_k + pair, first_k + pair + 8);
        let mut from_a = [[0; 4]; DOWN];
        for i in 0..DOWN {
            let (upper, lower) = (top + i * MMA_ROWS + group, top + i * MMA_ROWS + group + 8);
            from_a[i] = unsafe {
                [a.two(upper, near), a.two(lower, near), a.two(upper, far), a.two(lower, far)]
            };
        }
        let mut from_b = [[0; 2]; ACROSS];
        for j in 0..ACROSS {
            let column = left + j * MMA_COLUMNS + group;
            from_b[j] = unsafe { [b.two(column, near), b.two(column, far)] };
        }
        for i in 0..DOWN {
            for j in 0..ACROSS {
                accumulators[i][j] =
                    unsafe { mma_bf16_k16(from_a[i], from_b[j], accumulators[i][j]) };
            }
        }
    }
    accumulators
}

/// A·B, or A·Bᵀ if `b_transposed` is 1.
///
/// # Safety
/// Launch blocks of `DIRECT_THREADS` threads along x, with `sharers` warps for each square of
/// `DIRECT_SIDE` in C: 1, 2, 4 or 8. `a` must hold m×k numbers and `b` n×k, and `c` must have room for
/// m×n. Neither m nor n may be 0.
#[kernel]
#[launch_bounds(DIRECT_THREADS, 2)]
pub unsafe fn product(
    a: *const u16,
    b: *const u16,
    c: Target,
    sides: [u32; 3],
    b_transposed: u8,
    sharers: u32,
) {
    #[address_space(shared)]
    static mut TILES: MaybeUninit<[[f32; SIDE * PITCH]; WARPS]> = MaybeUninit::uninit();

    let [m, n, k] = sides.map(|side| side as usize);
    let warp = thread::thread_idx_x() / 32;
    let tile = thread::block_idx_x() * (WARPS as u32 / sharers) + warp / sharers;
    let sharer = (warp % sharers) as usize;
    let tiles_across = (n.div_ceil(SIDE) as u32).max(1);
    let top = (tile / tiles_across) as usize * SIDE;
    let left = (tile % tiles_across) as usize * SIDE;
    let a = Operand { numbers: a, lines: m, k, is_along_k: true };
    let b = Operand { numbers: b, lines: n, k, is_along_k: b_transposed == 1 };
    let accumulators = unsafe { multiply(a, b, (top, left), (sharer, sharers as usize)) };

    // Each warp lays its tile out in shared memory.
    let tiles = (&raw mut TILES).cast::<f32>();
    let own_tile = unsafe { tiles.add(warp as usize * SIDE * PITCH) };
    let (group, pair) = group_and_pair();
    for i in 0..DOWN {
        for j in 0..ACROSS {
            for number in 0..4 {
                let row = i * MMA_ROWS + group + number / 2 * 8;
                let column = j * MMA_COLUMNS + pair + number % 2;
                unsafe { *own_tile.add(row * PITCH + column) = accumulators[i][j][number] };
            }
        }
    }
    thread::sync_threads();

    // The sharers' threads take turns over the part of the tile that is inside C, and add it up.
    let first_tile = unsafe { own_tile.sub(sharer * SIDE * PITCH) };
    let height = m.saturating_sub(top).min(SIDE) as u32;
    let width = (n - left).min(SIDE) as u32;
    let mut place = 32 * sharer as u32 + thread::thread_idx_x() % 32;
    while place < height * width {
        let (row, column) = ((place / width) as usize, (place % width) as usize);
        let mut sum = 0.0;
        for w in 0..sharers as usize {
            sum += unsafe { *first_tile.add((w * SIDE + row) * PITCH + column) };
        }
        unsafe { c.set((top + row) * n + left + column, sum) };
        place += 32 * sharers;
    }
}
