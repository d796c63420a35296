//! Comparing what an answer did with what it should have done.

use anyhow::{Result, bail, ensure};
use gpu::Device;
use std::fmt::Debug;

pub fn expect_values<T: Copy + Into<f64> + Debug>(
    expected: &[T],
    actual: &[T],
    tolerance: f64,
) -> Result<()> {
    course::first_mismatch(expected, actual, tolerance)
        .map_or(Ok(()), |mismatch| bail!("{mismatch}"))
}

/// `direction` is "device" or "host". The order of the copies does not matter.
pub fn expect_copies(direction: &str, mut actual: Vec<u64>, floats: &[usize]) -> Result<()> {
    let mut expected: Vec<u64> = floats.iter().map(|len| 4 * *len as u64).collect();
    for copies in [&mut expected, &mut actual] {
        copies.retain(|bytes| *bytes > 0);
        copies.sort_unstable();
    }
    if expected != actual {
        bail!(
            "the copies to the {direction} should be of {expected:?} bytes, but were of {}",
            course::preview(&actual)
        );
    }
    Ok(())
}

/// Runs `work`, which may copy nothing, and may add at most so many numbers to what the device holds.
pub fn on_the_device<T>(
    device: &Device,
    numbers: usize,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let (before, _) = (device.allocated(), device.reset_peak());
    let (result, log) = device.logged(work);
    let (result, copied) = (result?, [log.uploads(), log.downloads()].concat().iter().sum::<u64>());
    ensure!(copied == 0, "{copied} bytes were copied between the host and the device");
    let (used, enough) = (device.peak_allocated() - before, 4 * numbers as u64);
    ensure!(used <= enough, "at its peak it held {used} more bytes, and {enough} are enough");
    Ok(result)
}
