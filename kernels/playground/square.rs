//! Your playground. Change this kernel, or add another below it.

use cuda_std::{kernel, thread};

/// Writes the square of each number.
///
/// # Safety
/// `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn square(input: &[f32], output: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        let number = input[i];
        unsafe { *output.add(i) = number * number };
    }
}
