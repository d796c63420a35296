//! Turn a grey picture into a line drawing. Chapter 4's lab `edges` took any speck of noise for an
//! edge. Do better, in three steps:
//!
//! 1. **Smooth.** Filter the picture with `SMOOTH`, and divide by 16, rounding down.
//! 2. **Find the gradient.** Filter the *smoothed* picture with `ACROSS` to get one number, and
//!    with `DOWN` to get another. Either may be negative. This pair is the *Sobel* filter.
//! 3. **Decide.** A pixel is 255 if the sum of those two numbers' squares is more than `limit`
//!    squared, and otherwise 0.
//!
//! ```text
//! SMOOTH       ACROSS        DOWN
//! 1  2  1     -1  0  1     -1 -2 -1
//! 2  4  2     -2  0  2      0  0  0
//! 1  2  1     -1  0  1      1  2  1
//! ```
//!
//! Where a filter reaches beyond an edge, it takes the nearest pixel of the picture that it is
//! filtering. The pixels lie row after row, both sides are at least 1, and `limit` is at most
//! 2,000. Return a new buffer, leave `picture` as it is, and copy nothing to or from the host.
//!
//! The picture of one row, `[0, 0, 0, 80, 80, 80]`, is smoothed to `[0, 0, 20, 60, 80, 80]`.
//! `ACROSS` then gives `[0, 80, 240, 240, 80, 0]`, and `DOWN` zeros. With a limit of 100, the
//! result is `[0, 0, 255, 255, 0, 0]`. Once you pass, the check outlines a photograph, and saves
//! your drawing in `.lab/pictures/`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Gives a picture that is 255 on the edges in `picture`, and 0 elsewhere.
pub fn outline(
    stream: &Stream,
    picture: &Buffer<u8>,
    width: u32,
    height: u32,
    limit: u32,
) -> Result<Buffer<u8>> {
    todo!()
}
