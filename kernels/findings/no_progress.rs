//! The `no-progress` finding: a loop that never ends for one input.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
/// Strips the zeros from the end of each number: 1200 becomes 12.
///
/// # Safety
/// `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn strip_for_ever(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        let mut number = input[i];
        while number.is_multiple_of(10) {
            number /= 10;
        }
        unsafe { *output.add(i) = number };
    }
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Strips the zeros from the end of each number, and leaves 0 as it is.
///
/// # Safety
/// `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn strip(input: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        let mut number = input[i];
        while number != 0 && number.is_multiple_of(10) {
            number /= 10;
        }
        unsafe { *output.add(i) = number };
    }
}
// ANCHOR_END: mended
