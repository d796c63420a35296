//! Ask a device how much it can hold. Return two numbers:
//!
//! 1. how many threads it can hold at once, over all its multiprocessors (SMs);
//! 2. how many more `f32` numbers would fit in its memory right now.
//!
//! A device with 4 multiprocessors of 2,048 threads each, and 1,000 bytes free, gives `(8192, 250)`.

use gpu::{Device, Result};

/// Gives how many threads the device can hold at once, and how many more `f32` numbers.
pub fn query(device: &Device) -> Result<(u32, u64)> {
    let about = device.properties();

    // TODO: work out both numbers.
    let threads = 0;
    let floats = 0;

    Ok((threads, floats))
}
