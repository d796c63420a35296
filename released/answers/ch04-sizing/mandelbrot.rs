//! Each thread loops for a different time, and a warp is not done until its slowest lane is. That
//! divergence costs little here, because neighbouring pixels mostly take about as long as each
//! other. It is one reason to give a warp neighbouring pixels, and not scattered ones.

use cuda_std::{kernel, thread};

/// # Safety
/// `steps` must have room for `width * height` numbers.
#[kernel]
pub unsafe fn mandelbrot(steps: *mut u32, width: u32, height: u32, spacing: f32, limit: u32) {
    let (column, row) = thread::index_2d().into_tuple();
    if column >= width || row >= height {
        return;
    }
    let (a, b) = (column as f32 * spacing - 2.0, row as f32 * spacing - 1.0);
    let (mut x, mut y, mut count) = (0.0f32, 0.0f32, 0);
    while count < limit && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + a, 2.0 * x * y + b);
        count += 1;
    }
    unsafe { *steps.add((row * width + column) as usize) = count };
}
