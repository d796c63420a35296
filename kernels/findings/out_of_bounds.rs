//! The `out-of-bounds` finding: a guard that lets one thread too many through.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
/// Writes the first `len` square numbers.
///
/// # Safety
/// No launch with a spare thread is safe.
#[kernel]
pub unsafe fn squares_one_too_many(output: *mut u32, len: u32) {
    let i = thread::index_1d();
    if i <= len {
        unsafe { *output.add(i as usize) = i * i };
    }
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Writes the first `len` square numbers.
///
/// # Safety
/// `output` must have room for `len` numbers.
#[kernel]
pub unsafe fn squares(output: *mut u32, len: u32) {
    let i = thread::index_1d();
    if i < len {
        unsafe { *output.add(i as usize) = i * i };
    }
}
// ANCHOR_END: mended
