//! The block fills a tile of 260 numbers, so four threads load twice. Spare threads help to fill it
//! and attend the barrier, and only then are turned away. The slots beyond either end of the
//! input hold zeros, so the loop that adds up needs no guard.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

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

/// Writes the sum of each number and the two on either side.
///
/// # Safety
/// Blocks must have `BLOCK` threads. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn stencil(input: &[u32], output: *mut u32) {
    /// Slot 0 is for the number two before the block's first, so a thread's window starts at the
    /// slot with its own number.
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; BLOCK + HALO] = [MaybeUninit::uninit(); BLOCK + HALO];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;

    // Every thread fills one slot, and the first four also fill the four that are left.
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
