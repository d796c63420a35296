//! Slicing a buffer copies nothing: it only works out an address on the device and a length.
//! So slice first and copy second, and the bytes that you do not want never travel.

use gpu::{Result, Stream};
use std::ops::Range;

/// Copies `numbers` to the device, and the `wanted` part of them back. A `Range` is a value such as
/// `1..3`, which is Python's `range(1, 3)`.
pub fn round_trip(stream: &Stream, numbers: &[f32], wanted: Range<usize>) -> Result<Vec<f32>> {
    let on_device = stream.clone_htod(numbers)?;

    let part = on_device.slice(wanted)?;
    stream.clone_dtoh(&part)
}
