//! This is chapter 5's stencil, and it works. Each output is the sum of the input at that place and
//! the two on either side. Beyond the ends, the input counts as 0. Blocks have 256 threads.
//!
//! Make it a safe kernel, in a file with the line `#![forbid(unsafe_code)]`. It takes `input: &[u32]`,
//! `output: PerThread<u32>`, `block: Block<BLOCK>`, and a `Tile` of one row, whose length you choose.
//!
//! A block must still read only its own numbers and its halo from global memory, once each, and add
//! up from the tile. Unless the two lists are equally long, the launch must be refused.
//!
//! `[1, 2, 3, 4]` becomes `[6, 10, 10, 9]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use kernel_support::safe::{Block, PerThread, Tile};

/// The threads in a block.
const BLOCK: usize = 256;
/// The numbers that a block needs beyond its own: two at each end.
const HALO: usize = 4;
/// The numbers in each sum.
const WINDOW: usize = 5;

/// The number two places before `input[i]`. Beyond either end it is 0.
fn two_before(input: &[u32], i: usize) -> u32 {
    // Below 0 this wraps round to a huge number, so one test deals with both ends.
    let at = i.wrapping_sub(2);
    if at < input.len() { input[at] } else { 0 }
}

// TODO: take the block and the tile as parameters, and let them do the filling and the waiting.
/// Writes the sum of each number and the two on either side.
///
/// # Safety
/// Blocks must have `BLOCK` threads, along x. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn safe_stencil(input: &[u32], output: *mut u32) {
    /// Cell 0 is for the number two before the block's first, so a thread's window starts at the
    /// cell with its own number.
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; BLOCK + HALO] = [MaybeUninit::uninit(); BLOCK + HALO];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;

    // Every thread fills one cell, and the first four also fill the four that are left.
    unsafe { TILE[thread] = MaybeUninit::new(two_before(input, i)) };
    if thread < HALO {
        unsafe { TILE[thread + BLOCK] = MaybeUninit::new(two_before(input, i + BLOCK)) };
    }
    thread::sync_threads(); // the tile is full

    if i < input.len() {
        let mut sum = 0;
        for step in 0..WINDOW {
            sum += unsafe { TILE[thread + step].assume_init() };
        }
        unsafe { *output.add(i) = sum };
    }
}
