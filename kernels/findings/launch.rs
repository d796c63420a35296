//! The `launch` finding: a kernel that needs more threads than a block can have.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
/// Numbers the elements from 1, counting only within one block.
///
/// # Safety
/// Launch one block. `output` must have room for one number a thread.
#[kernel]
pub unsafe fn number_in_one_block(output: *mut u32) {
    let i = thread::thread_idx_x();
    unsafe { *output.add(i as usize) = i + 1 };
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Numbers the elements from 1.
///
/// # Safety
/// `output` must have room for `len` numbers.
#[kernel]
pub unsafe fn number(output: *mut u32, len: u32) {
    let i = thread::index_1d();
    if i < len {
        unsafe { *output.add(i as usize) = i + 1 };
    }
}
// ANCHOR_END: mended
