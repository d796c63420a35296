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
/// The lanes in a warp.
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

// ANCHOR: differences
/// The threads in a block of `differences`: few enough to follow by hand.
const SMALL_BLOCK: usize = 4;
/// A slot for each thread's number, and one before them for the halo.
const SLOTS: usize = SMALL_BLOCK + 1;

/// Writes each number minus the one before it. Before the first, the input counts as 0.
///
/// # Safety
/// Launch blocks of 4 threads, along x only. `output` must be as long as `input`.
#[kernel]
pub unsafe fn differences(input: &[i32], output: *mut i32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<i32>; SLOTS] = [MaybeUninit::uninit(); SLOTS];

    // ANCHOR: own_slot
    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;
    // Slot 0 is for the halo, so each thread's own slot is one further on.
    let slot = thread + 1;
    let own = if i < input.len() { input[i] } else { 0 };
    unsafe { TILE[slot] = MaybeUninit::new(own) };
    // ANCHOR_END: own_slot

    // ANCHOR: halo
    // The block's first thread also fetches the number just before the block's piece.
    if thread == 0 {
        let halo = if i > 0 && i <= input.len() { input[i - 1] } else { 0 };
        unsafe { TILE[0] = MaybeUninit::new(halo) };
    }
    // ANCHOR_END: halo

    // ANCHOR: subtract
    // Spare threads wait here too, and only then are turned away.
    thread::sync_threads();
    if i < input.len() {
        let before = unsafe { TILE[slot - 1].assume_init() };
        unsafe { *output.add(i) = own - before };
    }
    // ANCHOR_END: subtract
}
// ANCHOR_END: differences
