//! No output can be written until the whole row has been read, so the sums must wait somewhere. A
//! lane has at most 32 of them, and they wait in its registers. For that, both loops have a fixed
//! length, with the guard inside: the compiler can then unroll them, and give each place in `sums`
//! a register of its own.
//!
//! An addition and then a norm, as two kernels, would move a row five times, or six if the norm
//! read it twice. This moves it four times. Both wait for memory and little else, so that is the
//! saving.

use cuda_std::{GpuFloat, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The lanes in a warp.
const LANES: usize = 32;
/// The most columns that one lane has.
const TURNS: usize = 1024 / LANES;
/// It keeps a row of zeros from being divided by 0.
const EPSILON: f32 = 1e-5;

/// Gives each lane the sum of the values of all 32.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn warp_sum(mut value: f32) -> f32 {
    for bit in [16, 8, 4, 2, 1] {
        value += unsafe { shuffle_xor(ALL_LANES, value, bit) };
    }
    value
}

/// Adds `change` to `residual`, and writes the RMS norm of each row of the result.
///
/// # Safety
/// Launch a warp for each row, along x. `residual` and `output` must be as long as `change`.
#[kernel]
pub unsafe fn add_norm(residual: *mut f32, change: &[f32], gain: &[f32], output: *mut f32) {
    let width = gain.len();
    let row = thread::index_1d() as usize / LANES;
    let lane = thread::index_1d() as usize % LANES;
    let start = row * width;
    if start >= change.len() {
        return;
    }

    // Add, and keep the sums.
    let mut sums = [0.0; TURNS];
    let mut own_squares = 0.0;
    for turn in 0..TURNS {
        let column = turn * LANES + lane;
        if column < width {
            let sum = unsafe { *residual.add(start + column) } + change[start + column];
            unsafe { *residual.add(start + column) = sum };
            sums[turn] = sum;
            own_squares += sum * sum;
        }
    }

    let mean_square = unsafe { warp_sum(own_squares) } / width as f32;
    let scale = 1.0 / GpuFloat::sqrt(mean_square + EPSILON);

    for turn in 0..TURNS {
        let column = turn * LANES + lane;
        if column < width {
            unsafe { *output.add(start + column) = sums[turn] * scale * gain[column] };
        }
    }
}
