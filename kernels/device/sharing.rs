//! Chapter 5's first uses of shared memory.
// The book shows findings in these kernels.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

// ANCHOR: reverse
/// The threads in a block, and so the numbers in a run.
const BLOCK: usize = 64;

/// Reverses each run of 64 numbers.
///
/// # Safety
/// Launch a block of 64 threads for each run. `output` must be as long as `input`.
#[kernel]
pub unsafe fn reverse(input: &[u32], output: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;
    // Put this thread's number in its own slot.
    unsafe { TILE[thread] = MaybeUninit::new(input[i]) };
    // Wait until every thread of the block has done so.
    thread::sync_threads();
    // Take the number from the slot that is as far from the other end.
    let opposite = BLOCK - 1 - thread;
    unsafe { *output.add(i) = TILE[opposite].assume_init() };
}
// ANCHOR_END: reverse

/// `reverse`, without its barrier.
///
/// # Safety
/// Launch it as you would `reverse`, but only on the simulator: its threads race for `TILE`.
#[kernel]
pub unsafe fn reverse_without_barrier(input: &[u32], output: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; BLOCK] = [MaybeUninit::uninit(); BLOCK];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;
    // ANCHOR: no_barrier
    unsafe { TILE[thread] = MaybeUninit::new(input[i]) };
    unsafe { *output.add(i) = TILE[BLOCK - 1 - thread].assume_init() };
    // ANCHOR_END: no_barrier
}

// ANCHOR: banks
const LANES: usize = 32;
/// Enough for a stride of up to 33.
const WORDS: usize = LANES * 33;

/// Each lane reads word `lane * stride` of shared memory, where word `n` holds the number `n`.
///
/// # Safety
/// Launch one block of 32 threads. `output` must have room for 32 numbers.
#[kernel]
pub unsafe fn read_banks(stride: usize, output: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; WORDS] = [MaybeUninit::uninit(); WORDS];

    // The block is one warp, so a thread's number is its lane.
    let lane = thread::thread_idx_x() as usize;
    // The lanes fill the tile together, taking its words in turn.
    for word in (lane..WORDS).step_by(LANES) {
        unsafe { TILE[word] = MaybeUninit::new(word as u32) };
    }
    thread::sync_threads();
    // This is the read to watch.
    unsafe { *output.add(lane) = TILE[lane * stride].assume_init() };
}
// ANCHOR_END: banks
