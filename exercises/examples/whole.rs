//! A whole GPU program, in one file: it works out the areas of a thousand rectangles.

// ANCHOR: main
use anyhow::{Result, ensure};
use gpu::{Choice, Device, LaunchConfig, SimOptions};

const BLOCK: u32 = 256;

fn main() -> Result<()> {
    let widths: Vec<f32> = (1..=1000).map(|n| n as f32).collect();
    let heights: Vec<f32> = (1..=1000).map(|n| n as f32 / 4.0).collect();
    let len = widths.len();

    // 1. Choose a device. If it is the simulator, have it look for mistakes.
    let (chosen, why) = Device::choose(Choice::from_env()?)?;
    println!("On {chosen}, because {why}.");
    chosen.set_sim_options(SimOptions::checked());
    let stream = chosen.default_stream();

    // 2. Copy the input there, and make room for the output.
    let device_widths = stream.clone_htod(&widths)?;
    let device_heights = stream.clone_htod(&heights)?;
    let mut device_areas = stream.alloc(len)?;

    // 3. Launch a thread for each rectangle, in whole blocks.
    let blocks = (len as u32).div_ceil(BLOCK);
    let config = LaunchConfig::new(blocks, BLOCK);
    // SAFETY: the launch is along x, and there is room for every area.
    unsafe { device::areas(&stream, config, &device_widths, &device_heights, &mut device_areas)? };

    // 4. Copy the output back. This waits for the kernel.
    let areas = stream.clone_dtoh(&device_areas)?;

    // 5. Check it against the CPU.
    for i in 0..len {
        let expected = widths[i] * heights[i];
        ensure!(areas[i] == expected, "area {i} should be {expected}, but is {}", areas[i]);
    }
    println!(
        "ok: all {len} areas are right, from {blocks} blocks. The last is {}.",
        areas[len - 1]
    );
    Ok(())
}
// ANCHOR_END: main

// ANCHOR: device
#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    /// # Safety
    /// Launch along x only. `output` must have room for a number for each width.
    #[kernel]
    pub unsafe fn areas(widths: &[f32], heights: &[f32], output: *mut f32) {
        let i = thread::index_1d() as usize;
        if i < widths.len() {
            unsafe { *output.add(i) = widths[i] * heights[i] };
        }
    }
}
// ANCHOR_END: device
