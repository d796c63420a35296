//! Smooth a signal: each output is the sum of the input at that place and the two on either side.
//! Beyond the ends, the input counts as 0. Blocks have 256 threads.
//!
//! As given, the kernel reads each number from global memory five times. Read it once, into shared
//! memory. A block may also read the two numbers beyond each end of its piece, which are its *halo*.
//!
//! `[1, 2, 3, 4]` becomes `[6, 10, 10, 9]`.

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

    // TODO: fill the tile, wait for the block, and add up from the tile.
    if i < input.len() {
        let mut sum = 0;
        for step in 0..WINDOW {
            sum += two_before(input, i + step);
        }
        unsafe { *output.add(i) = sum };
    }
}
