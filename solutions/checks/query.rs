use anyhow::{Result, ensure};
use gpu::Device;

pub fn check(device: &Device, answer: fn(&Device) -> gpu::Result<(u32, u64)>) -> Result<()> {
    let about = device.properties();
    for held in [1009, 1_000_003] {
        let _in_use = device.default_stream().alloc::<u8>(held)?;
        let (threads, floats) = answer(device)?;
        let expected = about.multiprocessors * about.max_threads_per_multiprocessor;
        ensure!(
            threads == expected,
            "{device} holds {expected} threads at once, but the answer says {threads}"
        );
        // Other programs change a GPU's free memory from moment to moment.
        let expected = device.free_memory()? / 4;
        let is_right = if device.is_simulator() {
            floats == expected
        } else {
            (1..about.total_memory / 4).contains(&floats)
        };
        ensure!(
            is_right,
            "with {held} bytes in use, {expected} more numbers would fit, but the answer says {floats}"
        );
    }
    Ok(())
}
