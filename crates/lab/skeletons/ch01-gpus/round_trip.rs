//! Send all of `numbers` to the device, then fetch back only the `wanted` part.
//!
//! Copies are slow, so the check counts bytes: one copy out, and one copy back that is no larger
//! than it has to be.
//!
//! With `numbers` = `[5.0, 6.0, 7.0, 8.0]` and `wanted` = `1..3`, 16 bytes go out, 8 come back, and
//! the result is `[6.0, 7.0]`.

use gpu::{Result, Stream};
use std::ops::Range;

/// Copies `numbers` to the device, and the `wanted` part of them back. A `Range` is a value such as
/// `1..3`, which is Python's `range(1, 3)`.
pub fn round_trip(stream: &Stream, numbers: &[f32], wanted: Range<usize>) -> Result<Vec<f32>> {
    // TODO: copy `numbers` to the device.

    // TODO: copy the wanted part back, and return it.
    Ok(Vec::new())
}
