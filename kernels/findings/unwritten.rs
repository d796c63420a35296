//! The `unwritten` finding: a branch that writes nothing.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
/// Is meant to copy `input`, with zero in place of each negative number.
///
/// # Safety
/// `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn clip_with_gaps(input: &[i32], output: *mut i32) {
    let i = thread::index_1d() as usize;
    if i < input.len() && input[i] >= 0 {
        unsafe { *output.add(i) = input[i] };
    }
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Copies `input`, with zero in place of each negative number.
///
/// # Safety
/// `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn clip(input: &[i32], output: *mut i32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        unsafe { *output.add(i) = input[i].max(0) };
    }
}
// ANCHOR_END: mended
