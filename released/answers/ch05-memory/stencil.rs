//! The block fills a tile of 260 numbers, so four threads load twice. Spare threads help to fill it
//! and attend the barrier, and only then are turned away. An index before the start wraps round to a
//! huge number, so one `get` deals with both ends.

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
    unsafe { TILE[t] = MaybeUninit::new(two_before(i)) };
    if t < 4 {
        unsafe { TILE[t + BLOCK] = MaybeUninit::new(two_before(i + BLOCK)) };
    }
    thread::sync_threads();
    if i < input.len() {
        unsafe { *output.add(i) = (t..t + 5).map(|slot| TILE[slot].assume_init()).sum() };
    }
}
