//! Launches the kernels of the book's tour, on the device that the first argument names.

use gpu::{Device, LaunchConfig, SimOptions, Stream, bf16, f16};
use std::error::Error;
use std::process::ExitCode;

include!(concat!(env!("OUT_DIR"), "/launchers.rs"));

fn structs(stream: &Stream, config: LaunchConfig) -> gpu::Result<()> {
    // ANCHOR: structs
    use kernels::{Correction, Reading};

    let correction = Correction { sensor: 7, offset: -1.5, ..Default::default() };
    let readings = stream.clone_htod(&[
        Reading { sensor: 3, celsius: 20.0, ..Default::default() },
        Reading { sensor: 7, celsius: 22.0, ..Default::default() },
    ])?;
    let mut corrected = stream.alloc(2)?;
    // SAFETY: the launch is along x, and the buffers are equally long.
    unsafe { kernels::correct(stream, config, correction, &readings, &mut corrected)? };
    assert_eq!(stream.clone_dtoh(&corrected)?, [20.0, 20.5]);
    // ANCHOR_END: structs
    Ok(())
}

fn halves(stream: &Stream, config: LaunchConfig) -> gpu::Result<()> {
    // ANCHOR: halves
    let a = [1.0, 2048.0].map(f16::from_f32);
    let b = [0.5, 1.0].map(f16::from_f32);
    let expected = [a[0] + b[0], a[1] + b[1]];

    let (left, right) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?);
    let mut sums = stream.alloc::<f16>(2)?;
    // SAFETY: the launch is along x, and the buffers are equally long.
    unsafe { kernels::add(stream, config, &left, &right, &mut sums)? };
    assert_eq!(stream.clone_dtoh(&sums)?, expected);

    // Each array is now one element: a pair.
    let (left, right) = (stream.clone_htod(&[a])?, stream.clone_htod(&[b])?);
    let mut sums = stream.alloc::<[f16; 2]>(1)?;
    // SAFETY: as above.
    unsafe { kernels::add_pairs(stream, config, &left, &right, &mut sums)? };
    assert_eq!(stream.clone_dtoh(&sums)?, [expected]);
    // ANCHOR_END: halves
    Ok(())
}

fn constants(stream: &Stream, config: LaunchConfig) -> gpu::Result<()> {
    let samples = stream.clone_htod(&[0.0, 0.0, 0.0, 8.0, 8.0])?;
    let mut smoothed = stream.alloc(2)?;
    for (weights, expected) in [([0.25; 4], [2.0, 4.0]), ([0.0, 0.0, -1.0, 1.0], [8.0, 0.0])] {
        // ANCHOR: constants
        kernels::set_weights(stream, &weights)?;
        // SAFETY: the launch is along x, and five samples have two runs of four.
        unsafe { kernels::smooth(stream, config, &samples, &mut smoothed)? };
        // ANCHOR_END: constants
        assert_eq!(stream.clone_dtoh(&smoothed)?, expected);
    }
    Ok(())
}

fn generics(stream: &Stream, config: LaunchConfig) -> gpu::Result<()> {
    // ANCHOR: generics
    let counts = stream.clone_htod(&[256, 1, 1])?;
    let mut total = stream.alloc(1)?;
    // SAFETY: the launch is one block of 32, and there is room for its total.
    unsafe { kernels::total_u32(stream, config, &counts, &mut total)? };
    assert_eq!(stream.clone_dtoh(&total)?, [258]);
    // ANCHOR_END: generics

    let numbers = [256.0, 1.0, 1.0].map(bf16::from_f32);
    let expected = numbers[0] + numbers[1] + numbers[2];
    let numbers = stream.clone_htod(&numbers)?;
    let mut total = stream.alloc(1)?;
    // SAFETY: as above.
    unsafe { kernels::total_bf16(stream, config, &numbers, &mut total)? };
    assert_eq!(stream.clone_dtoh(&total)?, [expected]);
    Ok(())
}

fn run(argument: &str) -> Result<(), Box<dyn Error>> {
    let (device, why) = Device::choose(argument.parse()?)?;
    device.set_sim_options(SimOptions::checked());
    println!("On {} ({why})", device.id());
    let stream = device.default_stream();
    let one_warp = LaunchConfig::new(1, 32);
    structs(&stream, one_warp)?;
    halves(&stream, one_warp)?;
    constants(&stream, one_warp)?;
    generics(&stream, one_warp)?;
    println!("Structs, halves, constants and generic kernels all gave the right answers.");
    Ok(())
}

fn main() -> ExitCode {
    let result = run(&std::env::args().nth(1).unwrap_or("auto".into()));
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
