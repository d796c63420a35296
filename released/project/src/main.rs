//! Runs the kernel on the device that the first argument names: `auto`, `gpu:0` or `sim`.
//! With `ptx` there instead, it writes the kernel to `saxpy.ptx`.

use gpu::{Device, LaunchConfig};
use std::error::Error;
use std::process::ExitCode;

mod kernels {
    #![allow(dead_code)]
    include!(concat!(env!("OUT_DIR"), "/launchers.rs"));
}

const BLOCK: u32 = 256;

fn saxpy(device: &Device, a: f32, x: &[f32], y: &[f32]) -> Result<Vec<f32>, Box<dyn Error>> {
    assert_eq!(x.len(), y.len(), "x and y must be equally long");
    let stream = device.default_stream();
    let config = LaunchConfig::new(u32::try_from(x.len())?.div_ceil(BLOCK).max(1), BLOCK);
    let (x, mut y) = (stream.clone_htod(x)?, stream.clone_htod(y)?);
    // SAFETY: the launch is along x, and the buffers are equally long.
    unsafe { kernels::saxpy::saxpy(&stream, config, a, &x, &mut y)? };
    Ok(stream.clone_dtoh(&y)?)
}

fn run(argument: &str) -> Result<(), Box<dyn Error>> {
    if argument == "ptx" {
        std::fs::write("saxpy.ptx", kernels::saxpy::CODE.ptx)?;
        println!("Wrote saxpy.ptx.");
        return Ok(());
    }
    let (device, why) = Device::choose(argument.parse()?)?;
    println!("On {} ({why})", device.id());
    let (x, y) = ([1.0, 2.0, 3.0], [10.0, 20.0, 30.0]);
    println!("2 × {x:?} + {y:?} = {:?}", saxpy(&device, 2.0, &x, &y)?);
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

    fn agrees_with_the_cpu(device: &Device) {
        for len in [0, 1, 31, 33, 257, 10_007] {
            let x: Vec<f32> = (0..len).map(|i| (i as f32).sin()).collect();
            let y: Vec<f32> = (0..len).map(|i| (i as f32).cos()).collect();
            let expected: Vec<f32> = x.iter().zip(&y).map(|(x, y)| 2.5 * x + y).collect();
            let actual =
                super::saxpy(device, 2.5, &x, &y).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(actual, expected, "with {len} numbers");
        }
    }

    #[test]
    fn on_the_simulator() {
        let device = Device::simulator();
        device.set_sim_options(SimOptions::checked());
        agrees_with_the_cpu(&device);
    }

    #[test]
    #[ignore = "needs a GPU: cargo test -- --ignored"]
    fn on_a_gpu() {
        agrees_with_the_cpu(&Device::open(DeviceId::Gpu(0)).unwrap());
    }
}
