//! Kernels for chapter 11's quiz.

use cuda_std::{kernel, thread};

/// One element of a layer and its ReLU, with the ReLU in the wrong place on purpose.
///
/// # Safety
/// Launch one thread. `y` has room for one number.
// ANCHOR: fused
#[kernel]
pub unsafe fn fused(x: &[f32], w: &[f32], bias: f32, y: *mut f32) {
    let mut sum = 0.0f32;
    for j in 0..x.len() {
        sum = (sum + x[j] * w[j]).max(0.0);
    }
    unsafe { *y = sum + bias };
}
// ANCHOR_END: fused

/// Copies the red of an image whose channels come first.
///
/// # Safety
/// Launch one block, with a thread for each pixel. `red` has room for a number for each pixel.
// ANCHOR: red_channel
#[kernel]
pub unsafe fn red_channel(image: &[f32], red: *mut f32) {
    // The shape is [3, pixels], and red is channel 0.
    let channel = 0;
    let pixels = image.len() / 3;
    let pixel = thread::thread_idx_x() as usize;
    if pixel < pixels {
        unsafe { *red.add(pixel) = image[channel * pixels + pixel] };
    }
}
// ANCHOR_END: red_channel
