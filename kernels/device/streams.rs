//! Work for chapter 13's streams and graphs.

// The book shows findings in these kernels.

#[path = "common/stir.rs"]
mod stir;

use cuda_std::{kernel, thread};
use stir::stir;

// ANCHOR: kernel
/// Stirs each number in place, `rounds` times.
///
/// # Safety
/// Launch along x only, with a thread for each number. `numbers` must hold `len` of them.
#[kernel]
pub unsafe fn stir_each(numbers: *mut u32, len: u32, rounds: u32) {
    let i = thread::index_1d() as usize;
    if i < len as usize {
        unsafe { *numbers.add(i) = stir(*numbers.add(i), rounds) };
    }
}
// ANCHOR_END: kernel
