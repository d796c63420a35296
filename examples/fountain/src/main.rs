//! Sprays a fountain on the device that the first argument names, and again on the CPU.

use glam::Vec3;
use gpu::{Device, LaunchConfig, SimOptions, f16};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use sha2::{Digest, Sha256};
use std::error::Error;
use std::process::ExitCode;
use water::{Droplet, Nozzle};

include!(concat!(env!("OUT_DIR"), "/launchers.rs"));

const NAME: &[u8] = b"the fountain in the park";
const NOZZLE: Nozzle = Nozzle { position: Vec3::new(0.0, 0.0, 0.5), speed: 12.0 };
const COUNT: u32 = 100;
const SECONDS: f32 = 1.0;
const BLOCK: u32 = 64;

fn on_the_device(device: &Device) -> gpu::Result<(Vec<Droplet>, Vec<f16>)> {
    let stream = device.default_stream();
    let config = LaunchConfig::new(COUNT.div_ceil(BLOCK), BLOCK);
    // ANCHOR: launch
    let name = stream.clone_htod(NAME)?;
    let mut droplets = stream.alloc::<Droplet>(COUNT as usize)?;
    // SAFETY: the launch is along x, and there is room for `COUNT` droplets.
    unsafe { kernels::spray(&stream, config, &name, NOZZLE, COUNT, &mut droplets)? };
    // ANCHOR_END: launch

    let mut heights = stream.alloc::<f16>(COUNT as usize)?;
    // SAFETY: the launch is along x, and the buffers are equally long.
    unsafe { kernels::measure(&stream, config, &droplets, SECONDS, &mut heights)? };
    Ok((stream.clone_dtoh(&droplets)?, stream.clone_dtoh(&heights)?))
}

fn droplet_on_the_cpu(i: u32) -> Droplet {
    let seed = Sha256::digest([NAME, &i.to_le_bytes()].concat());
    let mut random = Xoshiro256PlusPlus::from_seed(seed.into());
    let mut sideways = || random.next_u32() as f32 / u32::MAX as f32 - 0.5;
    let direction = Vec3::new(sideways(), sideways(), 1.0).normalize();
    Droplet { position: NOZZLE.position, velocity: direction * NOZZLE.speed }
}

fn run(argument: &str) -> Result<(), Box<dyn Error>> {
    let (device, why) = Device::choose(argument.parse()?)?;
    device.set_sim_options(SimOptions::checked());
    println!("On {} ({why})", device.id());
    let (droplets, heights) = on_the_device(&device)?;

    for i in 0..COUNT {
        let droplet = droplet_on_the_cpu(i);
        let expected = (droplet, f16::from_f32(droplet.height_after(SECONDS)));
        let actual = (droplets[i as usize], heights[i as usize]);
        if actual != expected {
            return Err(format!("droplet {i} should be {expected:?}, but is {actual:?}").into());
        }
    }
    println!("Droplet 0 leaves at {:.2} m/s.", droplets[0].velocity);
    println!("After {SECONDS} s it is {:.2} m high.", heights[0]);
    println!("All {COUNT} droplets and their heights equal the CPU's exactly.");
    Ok(())
}

fn main() -> ExitCode {
    let result = run(&std::env::args().nth(1).unwrap_or("auto".into()));
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
