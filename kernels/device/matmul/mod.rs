//! The tuned `f32` matrix product: C = A·B or A·Bᵀ, for row-major matrices of any shape.
//!
//! A block makes a tile of C, and each of its threads keeps part of that in registers. The block
//! walks along k in steps, each with a tile of A and a tile of B. While it multiplies one pair out
//! of shared memory, the next is on its way from global memory.
//!
//! The kernels are in the files `matmul_*.rs`, a pair in each, so that the driver compiles only what
//! a program uses.

#![allow(dead_code)]

pub mod accumulators;
#[path = "../common/grouped_order.rs"]
mod grouped_order;
pub mod loader;
#[path = "../common/quad.rs"]
pub mod quad;
#[path = "../common/tiling.rs"]
pub mod tiling;

use accumulators::{Accumulators, Fragments};
use core::mem::{MaybeUninit, swap};
use cuda_std::{address_space, thread};
use loader::{Feed, Loader};
use quad::Quad;
use tiling::{Large, Tiling, pitch};

// ANCHOR: product
/// The whole of a tuned kernel: find this block's tile of C, work it out, and store it.
///
/// # Safety
/// Launch a block of `T::THREADS` threads for each tile of C, along x. `a` must be m×k, `b` k×n
/// (n×k if transposed) and `c` m×n, with each of m, n and k from 1 to 2³⁰. If `WIDTH` is 4, n and k
/// must be multiples of 4, and the matrices start at multiples of 16 bytes.
#[inline(always)]
pub unsafe fn product<T: Tiling, const B_TRANSPOSED: bool, const WIDTH: usize>(
    a: *const f32,
    b: *const f32,
    c: *mut f32,
    [m, n, k]: [usize; 3],
) {
    let (top, left) = corner::<T>(m, n);
    let accumulators = unsafe { tile::<T, B_TRANSPOSED, WIDTH>((a, b), (top, left), [m, n, k]) };
    unsafe { accumulators.store::<WIDTH>(c, (top, left), (m, n)) };
}
// ANCHOR_END: product

// ANCHOR: part
/// As [`product`], over only this block's part of k. Each part has an m×n matrix of its own in `sums`.
///
/// # Safety
/// As for [`product`], with a row of such blocks for each part, along y. The parts must cover k, and
/// none may start past its end.
#[inline(always)]
pub unsafe fn part<T: Tiling, const B_TRANSPOSED: bool, const WIDTH: usize>(
    (a, b): (*const f32, *const f32),
    sums: *mut f32,
    [m, n, k]: [usize; 3],
    steps_in_a_part: usize,
) {
    let (top, left) = corner::<T>(m, n);
    let part = thread::block_idx_y() as usize;
    let first_step = part * steps_in_a_part;
    let steps_left = k.div_ceil(T::DEPTH) - first_step;
    let steps = steps_left.min(steps_in_a_part) as u32;

    let mut a_loader = Loader::<T, true, WIDTH>::new(a, top, T::ROWS, m, k);
    let mut b_loader = Loader::<T, B_TRANSPOSED, WIDTH>::new(b, left, T::COLUMNS, n, k);
    a_loader.skip(first_step);
    b_loader.skip(first_step);
    let accumulators = unsafe { walk(a_loader, b_loader, steps) };

    let own_matrix = unsafe { sums.add(part * m * n) };
    unsafe { accumulators.store::<WIDTH>(own_matrix, (top, left), (m, n)) };
}
// ANCHOR_END: part

// ANCHOR: corner
/// The row and column of C at which this block's tile starts.
#[inline(always)]
pub fn corner<T: Tiling>(m: usize, n: usize) -> (usize, usize) {
    /// How many rows of tiles make a group.
    const GROUP_ROWS: u32 = 16;
    let down = m.div_ceil(T::ROWS);
    let across = n.div_ceil(T::COLUMNS);
    let block = thread::block_idx_x();
    let (tile_row, tile_column) = grouped_order::tile_at(block, (down, across), GROUP_ROWS);
    (tile_row * T::ROWS, tile_column * T::COLUMNS)
}
// ANCHOR_END: corner

// ANCHOR: tile
/// Works out the tile of C that starts at `(top, left)`, and returns this thread's part of it.
///
/// # Safety
/// All of the block's `T::THREADS` threads must call it together, once, with the same arguments.
/// A and B must be as for [`product`].
#[inline(always)]
pub unsafe fn tile<T: Tiling, const B_TRANSPOSED: bool, const WIDTH: usize>(
    (a, b): (*const f32, *const f32),
    (top, left): (usize, usize),
    [m, n, k]: [usize; 3],
) -> Accumulators<T> {
    // ANCHOR: setup
    let a_loader = Loader::<T, true, WIDTH>::new(a, top, T::ROWS, m, k);
    let b_loader = Loader::<T, B_TRANSPOSED, WIDTH>::new(b, left, T::COLUMNS, n, k);
    let steps = k.div_ceil(T::DEPTH) as u32;
    // ANCHOR_END: setup
    unsafe { walk(a_loader, b_loader, steps) }
}

/// Takes so many `steps` along k, from where the loaders stand.
///
/// # Safety
/// As for [`tile`]. There must be at least one step, and the matrices must have tiles for them all.
#[inline(always)]
pub unsafe fn walk<T: Tiling, const WIDTH: usize>(
    mut a_loader: Loader<T, true, WIDTH>,
    mut b_loader: impl Feed,
    steps: u32,
) -> Accumulators<T> {
    const { assert!(T::STAGE <= Large::STAGE) };
    // ANCHOR: stages
    /// Room for two stages, in quads, so that it starts at a multiple of 16 bytes.
    #[address_space(shared)]
    static mut STAGES: MaybeUninit<[Quad<f32>; 2 * Large::STAGE / 4]> = MaybeUninit::uninit();
    // The stage that is in use, and the other one.
    let mut stage = (&raw mut STAGES).cast::<f32>();
    let mut other_stage = unsafe { stage.add(T::STAGE) };
    // A's tile is at the start of a stage, and B's is so many numbers further on.
    let b_offset = T::DEPTH * pitch(T::ROWS);
    // ANCHOR_END: stages

    let mut accumulators = Accumulators::<T>::new();
    // A thin tile has too few loads in flight to keep the memory busy, so it asks for later ones too.
    let a_scout = a_loader.scout();
    let b_scout = b_loader.scout();
    let look_ahead = |step: u32| {
        if T::AHEAD > 0 && WIDTH == 4 && step + T::AHEAD < steps {
            a_scout.prefetch(step + T::AHEAD);
            b_scout.prefetch(step + T::AHEAD);
        }
    };
    unsafe {
        // ANCHOR: hand_over
        // Ask for step 0's tiles. These variables always hold the latest numbers asked for.
        let mut a_fetched = a_loader.fetch_first();
        let mut b_fetched = b_loader.fetch_first();

        // Puts the tiles of `step` in `stage`, and asks for those of the step after it.
        let mut hand_over = |step: u32, stage: *mut f32| {
            a_loader.stash(a_fetched, stage);
            b_loader.stash(b_fetched, stage.add(b_offset));
            if step + 1 < steps {
                a_fetched = a_loader.fetch_next();
                b_fetched = b_loader.fetch_next();
            }
            thread::sync_threads(); // `stage` is full, and everyone has finished with the other
        };
        // ANCHOR_END: hand_over

        // ANCHOR: main_loop
        hand_over(0, stage);
        let mut fragments = Fragments::read::<T>(stage, stage.add(b_offset), 0);
        for step in 0..steps {
            // 1. Read each depth, and multiply the one before it.
            for depth in 1..T::DEPTH {
                let previous = fragments;
                fragments = Fragments::read::<T>(stage, stage.add(b_offset), depth);
                accumulators.add_outer_product(previous);
            }

            // 2. Put the next step's tiles in the other stage.
            swap(&mut stage, &mut other_stage);
            hand_over(step + 1, stage);
            look_ahead(step + 2); // nothing, for large or small tiles

            // 3. Read their first depth, and multiply this step's last.
            let previous = fragments;
            fragments = Fragments::read::<T>(stage, stage.add(b_offset), 0);
            accumulators.add_outer_product(previous);
        }
        // ANCHOR_END: main_loop
    }
    accumulators
}
// ANCHOR_END: tile
