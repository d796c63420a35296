//! Counting how often each byte occurs, three ways. Each adds to the 256 counters in `counts`.

#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/tally.rs"]
mod tally;

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{address_space, kernel, thread};
use kernel_support::launch_bounds;
use quad::Quad;
use shapes::HISTOGRAM_THREADS;
use tally::Tally;

// ANCHOR: global
/// Every byte is an atomic addition in global memory.
///
/// # Safety
/// Launch a thread for each byte, along x. `counts` must hold 256 numbers.
#[kernel]
pub unsafe fn in_global(bytes: &[u8], counts: &[AtomicU32]) {
    let i = thread::index_1d() as usize;
    if i < bytes.len() {
        let bin = usize::from(bytes[i]);
        counts[bin].fetch_add(1, Relaxed);
    }
}
// ANCHOR_END: global

// ANCHOR: shared
/// A bin for each value of a byte, and a thread in each block for each bin.
const BLOCK: usize = 256;

/// Each block counts in shared memory, and hands in its counts once, at the end.
///
/// # Safety
/// Launch any number of blocks of 256 threads, along x. `counts` must hold 256 numbers.
#[kernel]
pub unsafe fn in_shared(bytes: &[u8], counts: &[AtomicU32]) {
    // ANCHOR: clear
    #[address_space(shared)]
    static mut BINS: [MaybeUninit<u32>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    // 1. Clear: each thread sets one bin to zero.
    let thread = thread::thread_idx_x() as usize;
    unsafe { BINS[thread] = MaybeUninit::new(0) };
    thread::sync_threads();
    // ANCHOR_END: clear

    // ANCHOR: count
    // 2. Count. From here on the bins hold numbers, and are touched only by atomics.
    let bins = unsafe { &*(&raw const BINS).cast::<[AtomicU32; BLOCK]>() };
    let threads = thread::grid_dim_x() as usize * BLOCK;
    let mut i = thread::index_1d() as usize;
    while i < bytes.len() {
        let bin = usize::from(bytes[i]);
        bins[bin].fetch_add(1, Relaxed);
        i += threads;
    }
    thread::sync_threads();
    // ANCHOR_END: count

    // ANCHOR: hand_in
    // 3. Hand in: each thread adds one bin to the grid's counts.
    counts[thread].fetch_add(bins[thread].load(Relaxed), Relaxed);
    // ANCHOR_END: hand_in
}
// ANCHOR_END: shared

// ANCHOR: tuned
/// A copy of the bins for each lane of a warp.
const COPIES: usize = 32;
/// How many blocks should fit on a multiprocessor at once.
const BLOCKS_PER_SM: u32 = 2;

/// Reads 16 bytes at a time, and gives each lane its own copy of the bins, in its own bank.
///
/// # Safety
/// Launch any number of blocks of `HISTOGRAM_THREADS` threads, along x. `counts` must hold 256
/// numbers.
#[kernel]
#[launch_bounds(HISTOGRAM_THREADS, BLOCKS_PER_SM)]
pub unsafe fn tuned(bytes: &[u8], counts: &[AtomicU32]) {
    let tally = unsafe { Tally::<COPIES>::new() };

    // Up to 15 bytes at each end are in no aligned quad. The first few threads take one each.
    let (head, quads, tail) = unsafe { bytes.align_to::<Quad<u32>>() };
    let mut i = thread::index_1d() as usize;
    let odd_bytes = [head.get(i), tail.get(i)];
    for end in 0..2 {
        if let Some(&byte) = odd_bytes[end] {
            tally.count(usize::from(byte));
        }
    }

    while i < quads.len() {
        // One load brings four words, of four bytes each.
        let Quad(words) = quads[i];
        for w in 0..4 {
            let four_bytes = words[w].to_le_bytes();
            for b in 0..4 {
                tally.count(usize::from(four_bytes[b]));
            }
        }
        i += (thread::grid_dim_x() * HISTOGRAM_THREADS) as usize;
    }
    tally.hand_in(counts);
}
// ANCHOR_END: tuned
