//! Comparing what an answer did with what it should have done.

use anyhow::{Result, bail};
use std::fmt::Debug;

pub fn expect_values<T: Copy + Into<f64> + Debug>(
    expected: &[T],
    actual: &[T],
    tolerance: f64,
) -> Result<()> {
    course::first_mismatch(expected, actual, tolerance)
        .map_or(Ok(()), |mismatch| bail!("{mismatch}"))
}

/// For results near zero, where a relative error means nothing. `tolerance` is absolute.
pub fn expect_close(expected: &[f32], actual: &[f32], tolerance: f32) -> Result<()> {
    let mut settled = actual.to_vec();
    for (actual, expected) in settled.iter_mut().zip(expected) {
        if (*actual - expected).abs() <= tolerance {
            *actual = *expected;
        }
    }
    expect_values(expected, &settled, 0.0)
}
