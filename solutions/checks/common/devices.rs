//! More than one device.

use gpu::Device;
use judge::checked_simulator;

/// That device, and simulators to make up the number.
pub fn several(device: &Device, count: usize) -> Vec<Device> {
    [device.clone()]
        .into_iter()
        .chain(std::iter::repeat_with(checked_simulator))
        .take(count)
        .collect()
}
