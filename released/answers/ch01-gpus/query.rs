//! Properties never change, so they are plain fields. Free memory changes whenever any program
//! allocates, so it is a question to the device, and one that can fail.

use gpu::{Device, Result};

pub fn query(device: &Device) -> Result<(u32, u64)> {
    let about = device.properties();

    let threads = about.multiprocessors * about.max_threads_per_multiprocessor;
    let floats = device.free_memory()? / size_of::<f32>() as u64;

    Ok((threads, floats))
}
