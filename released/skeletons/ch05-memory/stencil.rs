//! Smooth a signal: each output is the sum of the input at that place and the two on either side.
//! Beyond the ends, the input counts as 0. Blocks have 256 threads.
//!
//! As given, the kernel reads each number from global memory five times. Read it once, into shared
//! memory. A block may also read the two numbers beyond each end of its piece, which are its *halo*.
//!
//! `[1, 2, 3, 4]` becomes `[6, 10, 10, 9]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

const BLOCK: usize = 256;

/// # Safety
/// Blocks must have `BLOCK` threads. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn stencil(input: &[u32], output: *mut u32) {
    /// Slot `s` is for the number two before that of the block's thread `s`.
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; BLOCK + 4] = [MaybeUninit::uninit(); BLOCK + 4];

    let (t, i) = (thread::thread_idx_x() as usize, thread::index_1d() as usize);
    let two_before = |i: usize| input.get(i.wrapping_sub(2)).copied().unwrap_or(0);
    // TODO: fill the tile, wait for the block, and add up from the tile.
    if i < input.len() {
        unsafe { *output.add(i) = (i..i + 5).map(two_before).sum() };
    }
}
