//! Each pixel stands for a point (a, b), which the skeleton works out. Start with x = 0 and y = 0.
//! One step replaces both at once: x with `x * x - y * y + a`, and y with `2.0 * x * y + b`.
//! Take steps for as long as `x * x + y * y <= 4.0`, but at most `limit` of them, and write how many
//! you took. The points that reach the limit make up the famous shape.
//!
//! The point (1, 0) goes to x = 1, 2 and 5, so it takes 3 steps. (0, 0) never moves, and takes `limit`.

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

    // TODO: take the steps, and count them.
    let count = 0;

    let i = (row * width + column) as usize;
    unsafe { *steps.add(i) = count };
}
