//! Turn a colour picture grey. It is stored row after row, with a `u32` for each pixel. A pixel's four
//! bytes, lowest first, are red, green, blue and alpha (how solid it is). `pixel.to_le_bytes()` gives
//! them as an array, and `u32::from_le_bytes` joins them again. The grid has two dimensions, with x
//! along a row.
//!
//! A pixel's grey is `(77 * red + 150 * green + 29 * blue) / 256`. Put that in all three colours,
//! and leave alpha as it was. The sum is too large for a `u8`, so work it out in `u32`s.
//!
//! `[255, 0, 0, 128]`, a half-transparent red, becomes `[76, 76, 76, 128]`.

use cuda_std::{kernel, thread};

/// Turns each pixel grey, and keeps its alpha.
///
/// # Safety
/// Launch with x along a row. `input` and `output` must each hold `width * height` pixels.
#[kernel]
pub unsafe fn greyscale(input: &[u32], output: *mut u32, width: u32, height: u32) {
    // TODO: find this thread's column and row, guard them, and convert that pixel.
}
