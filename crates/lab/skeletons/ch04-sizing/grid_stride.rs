//! Multiply every number by `factor`. This time you do not choose the launch: there may be far
//! fewer threads than numbers, or more. Neighbouring threads must handle neighbouring numbers.
//!
//! `[1.0, 2.0, 3.0]` with a factor of 10 becomes `[10.0, 20.0, 30.0]`. With two threads, thread 0
//! does the first and the third.

use cuda_std::{kernel, thread};

/// Multiplies any number of numbers by `factor`, with any number of threads.
///
/// # Safety
/// Launch along x only. `output` must have room for `input.len()` numbers.
#[kernel]
pub unsafe fn grid_stride(input: &[f32], factor: f32, output: *mut f32) {
    let i = thread::index_1d() as usize;
    // TODO: this does only as many numbers as there are threads.
    if i < input.len() {
        unsafe { *output.add(i) = factor * input[i] };
    }
}
