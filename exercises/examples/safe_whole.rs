//! A whole GPU program with no `unsafe`: it works out the areas of a thousand rectangles.

// ANCHOR: all
#![forbid(unsafe_code)]

use anyhow::{Result, ensure};
use gpu::{Choice, Device, LaunchConfig, SimOptions};

const BLOCK: u32 = 256;

fn main() -> Result<()> {
    let widths: Vec<f32> = (1..=1000).map(|n| n as f32).collect();
    let heights = vec![0.5; 1000];

    let (chosen, _) = Device::choose(Choice::from_env()?)?;
    chosen.set_sim_options(SimOptions::checked());
    let stream = chosen.default_stream();
    let device_widths = stream.clone_htod(&widths)?;
    let device_heights = stream.clone_htod(&heights)?;
    let mut device_areas = stream.alloc(widths.len())?;

    let blocks = (widths.len() as u32).div_ceil(BLOCK);
    let config = LaunchConfig::new(blocks, BLOCK);
    device::areas(&stream, config, &device_widths, &device_heights, &mut device_areas)?;

    let areas = stream.clone_dtoh(&device_areas)?;
    for i in 0..areas.len() {
        ensure!(areas[i] == widths[i] * heights[i], "area {i} is wrong");
    }
    println!("ok: all {} areas are right, and nothing was unsafe.", areas.len());
    Ok(())
}

#[project::kernels]
mod device {
    use cuda_std::kernel;
    use kernel_support::safe::PerThread;

    #[kernel(requires(widths.len() == output.len(), heights.len() == output.len()))]
    pub fn areas(widths: &[f32], heights: &[f32], output: PerThread<f32>) {
        if let Some(slot) = output.slot() {
            let i = slot.index();
            slot.set(widths[i] * heights[i]);
        }
    }
}
// ANCHOR_END: all
