//! One counter and many threads.

use anyhow::Result;
use course::{check_against_cpu, expect_a_finding, grouped, section, simulate};
use gpu::{SimOptions, Stream};
use ops::{covering, uniform};

const LEN: usize = 100_000;

fn numbers() -> impl Iterator<Item = f32> {
    (0..LEN as u64).map(|i| uniform(1, i))
}

fn count_on_cpu() -> u32 {
    numbers().filter(|x| *x > 0.5).count() as u32
}

fn count_racing(stream: &Stream, numbers: &[f32]) -> gpu::Result<u32> {
    // ANCHOR: racing
    let input = stream.clone_htod(numbers)?;
    let mut count = stream.alloc_zeros(1)?;
    let config = covering(numbers.len(), 256, 256);
    // SAFETY: none! The threads race, though only for this one number.
    unsafe { kernels::atomics::count_racing(stream, config, &input, &mut count)? };
    // ANCHOR_END: racing
    Ok(stream.clone_dtoh(&count)?[0])
}

pub fn lost_updates(stream: &Stream) -> Result<()> {
    section("Lost updates");
    let len = grouped(LEN as u64);
    let right = grouped(count_on_cpu().into());
    println!("Of {len} numbers, {right} are above a half. This goes wrong on purpose:");
    for run in 1..=3 {
        let count = count_racing(stream, &numbers().collect::<Vec<_>>())?;
        println!("run {run} counts {}", grouped(count.into()));
    }
    Ok(())
}

pub fn the_finding() -> Result<()> {
    section("The race");
    expect_a_finding(
        simulate(SimOptions::checked(), |stream| count_racing(stream, &[0.7, 0.2, 0.9])).0,
    )
}

pub fn atomics(stream: &Stream) -> Result<()> {
    section("Atomics");
    let input = ops::random_uniform(stream, 1, LEN)?;
    // ANCHOR: count
    let config = covering(input.len(), 256, 256);
    let mut count = stream.alloc_zeros::<u32>(1)?; // the kernel only adds, so start from zero
    // SAFETY: the launch is along x.
    unsafe { kernels::atomics::count(stream, config, &input, &mut count)? };
    // ANCHOR_END: count
    let count = stream.clone_dtoh(&count)?;
    println!("the count is {}", grouped(count[0].into()));
    check_against_cpu(&[count_on_cpu()], &count)?;

    section("Compare and exchange");
    // ANCHOR: largest
    let mut best = stream.clone_htod(&[f32::NEG_INFINITY.to_bits()])?;
    // SAFETY: the launch is along x.
    unsafe { kernels::atomics::largest(stream, config, &input, &mut best)? };
    let best = f32::from_bits(stream.clone_dtoh(&best)?[0]);
    // ANCHOR_END: largest
    println!("the largest is {best}");
    check_against_cpu(&[numbers().fold(f32::NEG_INFINITY, f32::max)], &[best])
}
