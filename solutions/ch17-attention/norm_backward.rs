//! The two sums run different ways. The one along a row crosses the lanes, so it needs shuffles.
//! The one down a column needs none, because a lane has the same columns in every row. It stays in
//! a register until the warp's last row, and one atomic then stands for eight rows.
//!
//! A kernel of its own for the columns would read all of `x` and `dy` again. The price of doing
//! without it is that the atomics arrive in any order, so the last digits of `d_gain` may differ
//! from run to run.

use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The lanes in a warp.
const LANES: usize = 32;
/// The most columns that one lane has.
const TURNS: usize = 128 / LANES;
/// The rows that one warp takes.
const ROWS: usize = 8;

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

/// Writes the gradient by each input of an RMS norm, and adds up that by each gain.
///
/// # Safety
/// Launch a warp for each `ROWS` rows, along x. `dx` must be as long as `x`.
#[kernel]
pub unsafe fn norm_backward(
    x: &[f32],
    scales: &[f32],
    gain: &[f32],
    dy: &[f32],
    dx: *mut f32,
    d_gain: &[AtomicF32],
) {
    let width = gain.len();
    let lane = thread::index_1d() as usize % LANES;
    let first_row = thread::index_1d() as usize / LANES * ROWS;
    if first_row >= scales.len() {
        return;
    }
    let end_row = scales.len().min(first_row + ROWS);

    let mut column_sums = [0.0; TURNS];
    for row in first_row..end_row {
        let start = row * width;
        let scale = scales[row];

        // Read this lane's columns, and add to both sums.
        let mut normals = [0.0; TURNS];
        let mut d_normals = [0.0; TURNS];
        let mut own_dot = 0.0;
        for turn in 0..TURNS {
            let column = turn * LANES + lane;
            if column < width {
                let gradient = dy[start + column];
                normals[turn] = x[start + column] * scale;
                d_normals[turn] = gradient * gain[column];
                own_dot += d_normals[turn] * normals[turn];
                column_sums[turn] += gradient * normals[turn];
            }
        }
        let mean = unsafe { warp_sum(own_dot) } / width as f32;

        for turn in 0..TURNS {
            let column = turn * LANES + lane;
            if column < width {
                let through_scale = normals[turn] * mean;
                unsafe { *dx.add(start + column) = scale * (d_normals[turn] - through_scale) };
            }
        }
    }

    // Hand in the sums down the columns.
    for turn in 0..TURNS {
        let column = turn * LANES + lane;
        if column < width {
            d_gain[column].fetch_add(column_sums[turn], Relaxed);
        }
    }
}
