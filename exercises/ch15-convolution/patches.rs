//! Write im2col for a picture whose channels come *last*, as a camera gives them: the pixels lie
//! row after row, and each pixel is `channels` numbers side by side. That layout is called NHWC.
//!
//! The matrix has a row for each pixel, in the same order. That row holds the 3×3 window round the
//! pixel: nine taps, row after row, each with all its channels. The taps are `dilation` pixels
//! apart, and one that is outside the picture is all zeros.
//!
//! There is a thread for each element of the matrix. Have neighbouring threads write neighbouring
//! elements.
//!
//! Take a picture of one row, with two channels, whose pixels are `[1, 2]`, `[3, 4]` and `[5, 6]`.
//! With a dilation of 2, the matrix's first row is six zeros, `[0, 0, 1, 2, 5, 6]`, and six zeros.

use cuda_std::{kernel, thread};

/// The taps along each side of a window.
const WINDOW: u32 = 3;
/// The taps in a window.
const TAPS: u32 = WINDOW * WINDOW;

/// Writes the window round each pixel as a row of `matrix`.
///
/// # Safety
/// Launch along x. `matrix` must have room for `TAPS * picture.len()` numbers.
#[kernel]
pub unsafe fn patches(
    picture: &[f32],
    matrix: *mut f32,
    width: u32,
    height: u32,
    channels: u32,
    dilation: u32,
) {
    let i = thread::index_1d();
    if i >= height * width * TAPS * channels {
        return;
    }

    // TODO: find which pixel, tap and channel this element is for, and fetch it.
    let value = 0.0;
    unsafe { *matrix.add(i as usize) = value };
}
