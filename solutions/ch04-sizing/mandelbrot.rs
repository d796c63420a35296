//! Each thread loops for a different time, and a warp is not done until its slowest lane is. That
//! divergence costs little here, because neighbouring pixels mostly take about as long as each
//! other. It is one reason to give a warp neighbouring pixels, and not scattered ones.

use cuda_std::{kernel, thread};

/// The a of the picture's first column.
const FIRST_A: f32 = -2.0;
/// The b of its first row.
const FIRST_B: f32 = -1.0;

/// Counts the steps for each pixel's point. Neighbouring points are `spacing` apart.
///
/// # Safety
/// Launch with x along a row. `steps` must have room for `width * height` numbers.
#[kernel]
pub unsafe fn mandelbrot(steps: *mut u32, width: u32, height: u32, spacing: f32, limit: u32) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if column >= width || row >= height {
        return;
    }
    // The point that this pixel stands for.
    let a = column as f32 * spacing + FIRST_A;
    let b = row as f32 * spacing + FIRST_B;

    let mut x = 0.0f32;
    let mut y = 0.0f32;
    let mut count = 0;
    while count < limit && x * x + y * y <= 4.0 {
        // Both come from the old x and y, so work both out before changing either.
        let next_x = x * x - y * y + a;
        let next_y = 2.0 * x * y + b;
        x = next_x;
        y = next_y;
        count += 1;
    }

    let i = (row * width + column) as usize;
    unsafe { *steps.add(i) = count };
}
