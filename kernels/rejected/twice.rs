//! Does not compile: one buffer is both the input and the output.

#![forbid(unsafe_code)]

use gpu::{Device, LaunchConfig};

fn main() -> gpu::Result<()> {
    let stream = Device::simulator().default_stream();
    // ANCHOR: launch
    let mut numbers = stream.clone_htod(&[1.0, 2.0, 3.0])?;
    device::double(&stream, LaunchConfig::new(1, 32), &numbers, &mut numbers)
    // ANCHOR_END: launch
}

#[project::kernels]
mod device {
    use cuda_std::kernel;
    use kernel_support::safe::PerThread;

    #[kernel]
    pub fn double(input: &[f32], output: PerThread<f32>) {
        if let Some(slot) = output.slot() {
            slot.set(2.0 * input[slot.index()]);
        }
    }
}
