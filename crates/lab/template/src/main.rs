//! Runs the kernels on the device that the first argument names: `auto`, `gpu:0` or `sim`.
//! With `ptx` there instead, it writes them to `saxpy.ptx`.

use gpu::{Device, LaunchConfig};
use shared::Limits;
use std::error::Error;
use std::process::ExitCode;

// ANCHOR: launchers
// The module `kernels`, which `build.rs` wrote.
include!(concat!(env!("OUT_DIR"), "/launchers.rs"));
// ANCHOR_END: launchers

// ANCHOR: host
const BLOCK: u32 = 256;

/// A launch with a thread for each of `len` elements.
fn config_for(len: usize) -> Result<LaunchConfig, Box<dyn Error>> {
    let blocks = u32::try_from(len)?.div_ceil(BLOCK);
    Ok(LaunchConfig::new(blocks.max(1), BLOCK))
}

fn saxpy(device: &Device, a: f32, x: &[f32], y: &[f32]) -> Result<Vec<f32>, Box<dyn Error>> {
    let stream = device.default_stream();
    let config = config_for(x.len())?;
    let x = stream.clone_htod(x)?;
    let mut y = stream.clone_htod(y)?;
    kernels::saxpy(&stream, config, a, &x, &mut y)?;
    Ok(stream.clone_dtoh(&y)?)
}
// ANCHOR_END: host

// ANCHOR: clamp
fn clamp(device: &Device, limits: Limits, input: &[f32]) -> Result<Vec<f32>, Box<dyn Error>> {
    let stream = device.default_stream();
    let config = config_for(input.len())?;
    let mut output = stream.alloc(input.len())?;
    let input = stream.clone_htod(input)?;
    // SAFETY: the launch is along x, and the buffers are equally long.
    unsafe { kernels::clamp(&stream, config, limits, &input, &mut output)? };
    Ok(stream.clone_dtoh(&output)?)
}
// ANCHOR_END: clamp

fn run(argument: &str) -> Result<(), Box<dyn Error>> {
    if argument == "ptx" {
        // ANCHOR: ptx
        std::fs::write("saxpy.ptx", kernels::CODE.ptx)?;
        // ANCHOR_END: ptx
        println!("Wrote saxpy.ptx.");
        return Ok(());
    }
    let (device, why) = Device::choose(argument.parse()?)?;
    println!("On {} ({why})", device.id());

    let x = [1.0, 2.0, 3.0];
    let y = [10.0, 20.0, 30.0];
    let sums = saxpy(&device, 2.0, &x, &y)?;
    println!("2 × {x:?} + {y:?} = {sums:?}");

    let limits = Limits {
        low: 15.0,
        high: 30.0,
    };
    println!("Within {limits:?}: {:?}", clamp(&device, limits, &sums)?);
    Ok(())
}

fn main() -> ExitCode {
    let result = run(&std::env::args().nth(1).unwrap_or("auto".into()));
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use gpu::{Device, DeviceId, SimOptions};
    use shared::Limits;

    // ANCHOR: test
    fn agrees_with_the_cpu(device: &Device) {
        for len in [0, 1, 31, 33, 257, 10_007] {
            let x: Vec<f32> = (0..len).map(|i| (i as f32).sin()).collect();
            let y: Vec<f32> = (0..len).map(|i| (i as f32).cos()).collect();

            let expected: Vec<f32> = x.iter().zip(&y).map(|(x, y)| 2.5 * x + y).collect();
            let actual = super::saxpy(device, 2.5, &x, &y);
            assert_eq!(actual.unwrap_or_else(|error| panic!("{error}")), expected);

            let limits = Limits {
                low: -0.25,
                high: 0.5,
            };
            let expected: Vec<f32> = x.iter().map(|x| limits.apply(*x)).collect();
            let actual = super::clamp(device, limits, &x);
            assert_eq!(actual.unwrap_or_else(|error| panic!("{error}")), expected);
        }
    }

    #[test]
    fn on_the_simulator() {
        let device = Device::simulator();
        device.set_sim_options(SimOptions::checked());
        agrees_with_the_cpu(&device);
    }
    // ANCHOR_END: test

    #[test]
    #[ignore = "needs a GPU: cargo test -- --ignored"]
    fn on_a_gpu() {
        agrees_with_the_cpu(&Device::open(DeviceId::Gpu(0)).unwrap());
    }
}
