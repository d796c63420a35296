//! Adding up many numbers, four ways.

#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/together.rs"]
mod together;

use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{address_space, kernel, thread};
use kernel_support::{launch_bounds, warp};
use quad::Quad;
use shapes::SUM_THREADS;
use together::block_sum;

const BLOCK: usize = SUM_THREADS as usize;
const LANES: usize = warp::SIZE as usize;
const WARPS: usize = BLOCK / LANES;

// ANCHOR: show_shuffles
/// A warp's sum in slow motion: row `step` of `rows` is what the lanes hold after that many steps.
///
/// # Safety
/// Launch one block of 32 threads, on 32 numbers. `rows` must have room for 6 rows of 32 numbers.
#[kernel]
pub unsafe fn show_shuffles(input: &[u32], rows: *mut u32) {
    let lane = thread::thread_idx_x() as usize;
    let mut value = input[lane];
    let mut step = 0;
    unsafe { *rows.add(lane) = value };
    for distance in [16, 8, 4, 2, 1] {
        value += unsafe { warp::shuffle_down(warp::ALL_LANES, value, distance) };
        step += 1;
        unsafe { *rows.add(step * LANES + lane) = value };
    }
}
// ANCHOR_END: show_shuffles

// ANCHOR: by_atomics
/// Every thread adds its number to `total[0]`.
///
/// # Safety
/// Launch a thread for each number, along x. `total` must hold one number.
#[kernel]
pub unsafe fn by_atomics(input: &[f32], total: &[AtomicF32]) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        let number = input[i];
        total[0].fetch_add(number, Relaxed);
    }
}
// ANCHOR_END: by_atomics

// ANCHOR: by_tree
/// Each block adds up its numbers in pairs, in shared memory, and adds the result to `total[0]`.
///
/// # Safety
/// Launch a thread for each number, in blocks of `SUM_THREADS` along x. `total` must hold one
/// number.
#[kernel]
pub unsafe fn by_tree(input: &[f32], total: &[AtomicF32]) {
    // ANCHOR: tree_fill
    #[address_space(shared)]
    static mut SUMS: [MaybeUninit<f32>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;

    // A spare thread brings a zero. It cannot return early, for it has barriers to attend.
    let mut sum = if i < input.len() { input[i] } else { 0.0 };
    unsafe { SUMS[thread] = MaybeUninit::new(sum) };
    // ANCHOR_END: tree_fill

    // ANCHOR: tree_rounds
    // In each round, the lower half of the slots that are left adds in the upper half.
    let mut half = BLOCK / 2;
    while half > 0 {
        thread::sync_threads();
        if thread < half {
            let partner = thread + half;
            sum += unsafe { SUMS[partner].assume_init() };
            unsafe { SUMS[thread] = MaybeUninit::new(sum) };
        }
        half /= 2;
    }
    // ANCHOR_END: tree_rounds

    // ANCHOR: tree_hand_in
    // Thread 0 holds the sum of the whole block.
    if thread == 0 {
        total[0].fetch_add(sum, Relaxed);
    }
    // ANCHOR_END: tree_hand_in
}
// ANCHOR_END: by_tree

// ANCHOR: by_shuffles
/// Each thread first adds up many numbers by itself; then each block combines them by shuffles.
///
/// # Safety
/// Launch any number of blocks of `SUM_THREADS` threads, along x. `total` must hold one number.
#[kernel]
pub unsafe fn by_shuffles(input: &[f32], total: &[AtomicF32]) {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f32; WARPS]> = MaybeUninit::uninit();

    // Alone: add up every number that falls to this thread.
    let threads = thread::grid_dim_x() as usize * BLOCK;
    let mut i = thread::index_1d() as usize;
    let mut sum = 0.0;
    while i < input.len() {
        sum += input[i];
        i += threads;
    }

    // Together: one sum for the block, and then one atomic.
    let slots = (&raw mut SLOTS).cast::<f32>();
    let block_total = unsafe { block_sum(sum, slots) };
    if thread::thread_idx_x() == 0 {
        total[0].fetch_add(block_total, Relaxed);
    }
}
// ANCHOR_END: by_shuffles

// ANCHOR: tuned
/// How many quads a thread asks for before it waits for any.
const IN_FLIGHT: usize = 4;
/// How many blocks should fit on a multiprocessor at once.
const BLOCKS_PER_SM: u32 = 8;

/// Each block adds up its share of `input`, in `f64` so that a long sum does not drift.
///
/// # Safety
/// Launch any number of blocks of `SUM_THREADS` threads, along x. `sums` must have room for one
/// number a block.
#[kernel]
#[launch_bounds(SUM_THREADS, BLOCKS_PER_SM)]
pub unsafe fn block_sums(input: &[f32], sums: *mut f64) {
    // ANCHOR: ends
    // Up to three numbers at each end are in no aligned quad. The first few threads take one each.
    let (head, quads, tail) = unsafe { input.align_to::<Quad<f32>>() };
    let i = thread::index_1d() as usize;
    let from_head = if i < head.len() { f64::from(head[i]) } else { 0.0 };
    let from_tail = if i < tail.len() { f64::from(tail[i]) } else { 0.0 };
    let mut sum = from_head + from_tail;
    // ANCHOR_END: ends

    // ANCHOR: batches
    let block = thread::block_idx_x() as usize;
    let thread = i % BLOCK;
    let mut first = block * IN_FLIGHT * BLOCK + thread;
    while first < quads.len() {
        // Ask for the whole batch. No load needs another's result, so none waits for another.
        let mut batch = [[0.0; 4]; IN_FLIGHT];
        for q in 0..IN_FLIGHT {
            let place = first + q * BLOCK;
            if place < quads.len() {
                batch[q] = quads[place].0;
            }
        }
        // Only then add it up. −0 plus any float is that float, which saves the first addition.
        let mut batch_sum = -0.0;
        for q in 0..IN_FLIGHT {
            for j in 0..4 {
                batch_sum += f64::from(batch[q][j]);
            }
        }
        sum += batch_sum;
        first += thread::grid_dim_x() as usize * IN_FLIGHT * BLOCK;
    }
    // ANCHOR_END: batches
    unsafe { write_block_sum(sum, sums) }
}

// ANCHOR: grand_total
/// Adds up the blocks' sums, in the same order on every run.
///
/// # Safety
/// Launch one block of `SUM_THREADS` threads. `total` must point to a number.
#[kernel]
#[launch_bounds(SUM_THREADS)]
pub unsafe fn grand_total(sums: &[f64], total: *mut f64) {
    // This thread adds up `sums[thread]`, `sums[thread + BLOCK]`, and so on.
    let thread = thread::thread_idx_x() as usize;
    let mine = sums.iter().skip(thread).step_by(BLOCK);
    let sum = mine.fold(0.0, |so_far, next| so_far + next);
    unsafe { write_block_sum(sum, total) }
}
// ANCHOR_END: grand_total

/// Adds up the threads' `sum`s, and stores the result in this block's element of `sums`.
///
/// # Safety
/// Every thread of a block of `SUM_THREADS` must call it, once. `sums` must have room for one
/// number a block.
#[inline(always)]
unsafe fn write_block_sum(sum: f64, sums: *mut f64) {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f64; WARPS]> = MaybeUninit::uninit();

    let slots = (&raw mut SLOTS).cast::<f64>();
    let block_total = unsafe { block_sum(sum, slots) };
    if thread::thread_idx_x() == 0 {
        let block = thread::block_idx_x() as usize;
        unsafe { *sums.add(block) = block_total };
    }
}
// ANCHOR_END: tuned
