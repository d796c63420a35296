//! Two bugs that a GPU lets through.

use anyhow::Result;
use course::{expect_a_finding, preview, section, simulate};
use gpu::{LaunchConfig, SimOptions, Stream};

fn sum_of_1_to_32(stream: &Stream) -> gpu::Result<u32> {
    let numbers: Vec<u32> = (1..=32).collect();
    let input = stream.clone_htod(&numbers)?;
    let mut total = stream.alloc(1)?;
    // SAFETY: none!
    unsafe {
        kernels::bugs::sum_in_lockstep(stream, LaunchConfig::new(1, 32), &input, &mut total)?
    };
    Ok(stream.clone_dtoh(&total)?[0])
}

fn ten_squares(stream: &Stream) -> gpu::Result<Vec<u32>> {
    let mut output = stream.alloc(10)?;
    // SAFETY: none!
    unsafe { kernels::bugs::squares(stream, LaunchConfig::new(1, 32), &mut output, 10)? };
    stream.clone_dtoh(&output)
}

pub fn unchecked(stream: &Stream) -> Result<()> {
    section("Two bugs");
    println!("1 to 32 add up to {}", sum_of_1_to_32(stream)?);
    println!("the squares are {}", preview(&ten_squares(stream)?));
    Ok(())
}

pub fn on_the_simulator() -> Result<()> {
    section("The first bug");
    expect_a_finding(simulate(SimOptions::checked(), sum_of_1_to_32).0)?;
    section("The second bug");
    expect_a_finding(simulate(SimOptions::checked(), ten_squares).0)
}
