//! Thread `i` writes element `i`, so the stores are coalesced whatever else happens. All the work
//! is in finding what belongs there. The thread's number is taken apart as the matrix is laid out:
//! the channel changes fastest, then the tap, then the pixel.
//!
//! The channel changes fastest in the picture too. So with many channels a warp also *reads*
//! neighbouring numbers, at any dilation. That is one reason why libraries favour this layout.
//!
//! The row and the column are each tested before they are combined. A test of the combined index
//! would let a tap run off the end of one row and into the next.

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

    // Which element of the matrix this is.
    let channel = i % channels;
    let tap = i / channels % TAPS;
    let pixel = i / (channels * TAPS);

    // How far the tap is from the window's first, which is `dilation` above and left of the pixel.
    let down = tap / WINDOW * dilation;
    let across = tap % WINDOW * dilation;

    // Below 0 these wrap round to huge numbers, so one test deals with both sides.
    let row = (pixel / width + down).wrapping_sub(dilation);
    let column = (pixel % width + across).wrapping_sub(dilation);

    let mut value = 0.0;
    if row < height && column < width {
        let at = (row * width + column) * channels + channel;
        value = picture[at as usize];
    }
    unsafe { *matrix.add(i as usize) = value };
}
