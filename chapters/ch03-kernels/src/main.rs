//! Chapter 3: your first kernels.

mod bare;
mod more_rust;
mod speed;

use anyhow::{Result, bail};
use clap::Parser;
use course::{Chapter, Table, check_against_cpu, expect_a_finding, preview, section};
use gpu::{Device, LaunchConfig, SimOptions, Stream};
use std::process::ExitCode;

/// Turns a loop into a kernel, step by step, and checks each step against the CPU.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    let stream = &chapter.stream;
    one_thread(stream)?;
    one_block(stream)?;
    block_too_large(stream)?;
    who_am_i(stream)?;
    many_blocks(stream)?;
    no_guard()?;
    a_panic(stream)?;
    printing(stream)?;
    more_rust::examples();
    speed::with_and_without_copies(&chapter)?;
    bare::same_launch_in_cudarc(&chapter.device)
}

// ANCHOR: cpu
fn double_on_cpu(input: &[f32]) -> Vec<f32> {
    let mut output = vec![0.0; input.len()];
    for i in 0..input.len() {
        output[i] = 2.0 * input[i];
    }
    output
}
// ANCHOR_END: cpu

/// 1, 2, 3 and so on.
fn counting(len: usize) -> Vec<f32> {
    (1..=len).map(|i| i as f32).collect()
}

fn one_thread(stream: &Stream) -> Result<()> {
    section("One thread");
    // ANCHOR: one_thread
    let numbers = counting(8);
    let input = stream.clone_htod(&numbers)?;
    let mut output = stream.alloc(numbers.len())?;

    let config = LaunchConfig::new(1, 1); // 1 block of 1 thread
    // SAFETY: there is one thread, and `output` is as long as `input`.
    unsafe { kernels::first::double_in_one_thread(stream, config, &input, &mut output)? };

    let doubled = stream.clone_dtoh(&output)?;
    // ANCHOR_END: one_thread
    println!("in:  {}\nout: {}", preview(&numbers), preview(&doubled));
    check_against_cpu(&double_on_cpu(&numbers), &doubled)
}

fn double_in_one_block(stream: &Stream, numbers: &[f32]) -> gpu::Result<Vec<f32>> {
    let input = stream.clone_htod(numbers)?;
    let mut output = stream.alloc(numbers.len())?;
    // ANCHOR: one_block
    let config = LaunchConfig::new(1, numbers.len() as u32); // 1 block, a thread a number
    // SAFETY: there is a thread for each number, and `output` is as long as `input`.
    unsafe { kernels::first::double_in_one_block(stream, config, &input, &mut output)? };
    // ANCHOR_END: one_block
    stream.clone_dtoh(&output)
}

fn one_block(stream: &Stream) -> Result<()> {
    section("One block");
    let numbers = counting(8);
    let doubled = double_in_one_block(stream, &numbers)?;
    println!("out: {}", preview(&doubled));
    check_against_cpu(&double_on_cpu(&numbers), &doubled)
}

fn block_too_large(stream: &Stream) -> Result<()> {
    section("A block that is too large");
    expect_a_finding(double_in_one_block(stream, &counting(1500)))
}

fn who_am_i(stream: &Stream) -> Result<()> {
    section("Who am I");
    // ANCHOR: who_am_i
    let config = LaunchConfig::new(3, 4); // 3 blocks of 4 threads
    let mut blocks = stream.alloc(12)?;
    let mut threads = stream.alloc(12)?;
    // SAFETY: both buffers have room for the 12 threads.
    unsafe { kernels::first::who_am_i(stream, config, &mut blocks, &mut threads)? };
    // ANCHOR_END: who_am_i
    let blocks = stream.clone_dtoh(&blocks)?;
    let threads = stream.clone_dtoh(&threads)?;

    let mut table = Table::new(&["i", "block", "thread"]);
    for i in 0..12 {
        table.row(&[&i, &blocks[i], &threads[i]]);
    }
    println!("{table}");
    let expected: Vec<u32> = (0..12).map(|i| i / 4).chain((0..12).map(|i| i % 4)).collect();
    check_against_cpu(&expected, &[blocks, threads].concat())
}

// ANCHOR: covering
/// Enough blocks of 256 threads to give each of `len` elements a thread.
fn covering(len: usize) -> Result<LaunchConfig> {
    const BLOCK: u32 = 256;
    let Ok(len) = u32::try_from(len) else {
        bail!("{len} elements are more than a thread's 32-bit index can count");
    };
    Ok(LaunchConfig::new(len.div_ceil(BLOCK), BLOCK))
}
// ANCHOR_END: covering

// ANCHOR: double
fn double_on_device(stream: &Stream, numbers: &[f32]) -> Result<Vec<f32>> {
    let config = covering(numbers.len())?;
    let input = stream.clone_htod(numbers)?;
    let mut output = stream.alloc(numbers.len())?;
    // SAFETY: `output` is as long as `input`.
    unsafe { kernels::first::double(stream, config, &input, &mut output)? };
    Ok(stream.clone_dtoh(&output)?)
}
// ANCHOR_END: double

fn many_blocks(stream: &Stream) -> Result<()> {
    section("Many blocks");
    let numbers = counting(1500);
    let config = covering(numbers.len())?;
    let threads = config.threads();
    let len = numbers.len() as u64;
    println!(
        "{} blocks of {} make {threads} threads for {len} numbers, so {} are spare",
        config.grid_dim,
        config.block_dim,
        threads - len
    );
    let doubled = double_on_device(stream, &numbers)?;
    println!("out: {}", preview(&doubled));
    check_against_cpu(&double_on_cpu(&numbers), &doubled)
}

fn no_guard() -> Result<()> {
    section("No guard");
    println!("This runs on the simulator: a GPU would overwrite other data and say nothing.");
    let simulator = Device::simulator();
    simulator.set_sim_options(SimOptions::checked());
    let stream = &simulator.default_stream();
    // ANCHOR: no_guard
    let mut output = stream.alloc(90)?;
    // SAFETY: none! There are 256 threads, and room for 90.
    unsafe { kernels::mistakes::count_up(stream, LaunchConfig::new(1, 256), &mut output)? };
    // ANCHOR_END: no_guard
    expect_a_finding(stream.synchronize())
}

fn a_panic(stream: &Stream) -> Result<()> {
    section("A panic");
    // ANCHOR: panic
    let input = stream.clone_htod(&counting(90))?;
    let mut output = stream.alloc(90)?;
    let config = LaunchConfig::new(1, 256);
    // SAFETY: `output` is as long as `input`.
    unsafe { kernels::mistakes::double_unguarded(stream, config, &input, &mut output)? };
    let outcome = stream.synchronize(); // the error arrives here, not at the launch
    // ANCHOR_END: panic
    expect_a_finding(outcome)?;

    println!("\nThe device still works:");
    check_against_cpu(&double_on_cpu(&counting(90)), &double_on_device(stream, &counting(90))?)
}

fn printing(stream: &Stream) -> Result<()> {
    section("Printing");
    // ANCHOR: hello
    // SAFETY: the kernel touches no buffer.
    unsafe { kernels::hello::hello(stream, LaunchConfig::new(2, 3))? };
    stream.synchronize()?; // the text appears now
    // ANCHOR_END: hello
    Ok(())
}
