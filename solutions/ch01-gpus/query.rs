//! Properties never change, so they are plain fields. Free memory changes whenever any program
//! allocates, so it is a question to the device, and one that can fail.

use gpu::{Device, Result};

/// Gives how many threads the device can hold at once, and how many more `f32` numbers.
pub fn query(device: &Device) -> Result<(u32, u64)> {
    let about = device.properties();

    let threads = about.multiprocessors * about.max_threads_per_multiprocessor;
    let free_bytes = device.free_memory()?;
    let floats = free_bytes / size_of::<f32>() as u64;

    Ok((threads, floats))
}
