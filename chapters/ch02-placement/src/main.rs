//! Chapter 2: where work runs, and how to time it.

mod benchmark;
mod clocks;
mod placement;

use anyhow::{Result, ensure};
use ch02_placement::FULL_SIZE;
use clap::Parser;
use course::{Chapter, section};
use gpu::{Choice, Device, Stream};
use ndarray::array;
use placement::{Matrix, Place};
use std::process::ExitCode;

/// Multiplies matrices here and there, and finds out when a GPU wins.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
}

fn main() -> ExitCode {
    // SAFETY: no other thread exists yet. A cold start must not find compiled kernels on disk.
    unsafe { std::env::set_var("CUDA_CACHE_DISABLE", "1") };
    course::output::stop_when_closed();
    course::exit_code(run(&Args::parse().common))
}

fn run(args: &course::Args) -> Result<()> {
    if args.device == Choice::Cpu {
        println!("Running on the CPU alone, because you asked for it.");
        section("All on the CPU");
        multiply(&Place::Cpu, &Place::Cpu)?;
        benchmark::sum_of_a_product(args.size.unwrap_or(FULL_SIZE), &[])?;
        benchmark::careless_sum();
        return Ok(());
    }
    let chapter = Chapter::start(args)?;
    let n = chapter.size_for("gram", (benchmark::SMALL_SIZE, FULL_SIZE), |n| 8 * n * n)?;
    let every_gpu = args.device == Choice::Auto && !chapter.device.is_simulator();
    let others = if every_gpu { Device::gpus() } else { Vec::new() };
    let others = others.into_iter().filter(|other| other.id() != chapter.device.id());
    let devices: Vec<Device> = [chapter.device.clone()].into_iter().chain(others).collect();

    queued_work(&chapter.stream, n)?;
    placed_three_ways(&chapter.device)?;
    benchmark::sum_of_a_product(n, &devices)?;
    benchmark::careless_sum();
    clocks::cold_and_warm(&chapter.device)?;
    clocks::stopping_the_clock(&chapter.stream, n)?;
    clocks::where_the_gpu_wins(&chapter.stream, n)
}

fn queued_work(stream: &Stream, size: usize) -> Result<()> {
    section("Queued work");
    let n = if stream.device().is_simulator() { 64 } else { size.min(4096) };
    let r = ops::random_uniform(stream, 1, n * n)?;
    // ANCHOR: queue
    let _product = ops::matmul(stream, &r, &r, ops::Shape::new(n, n, n))?;
    println!("matmul has returned. Is the device done? {}", stream.is_idle()?);

    stream.synchronize()?;
    println!("synchronize has returned. Is the device done? {}", stream.is_idle()?);
    // ANCHOR_END: queue
    Ok(())
}

fn placed_three_ways(device: &Device) -> Result<()> {
    // ANCHOR: three_ways
    let on_device = Place::Device(device.default_stream());

    section("Placed by default");
    multiply(&on_device, &on_device)?;

    section("Inputs kept on the CPU");
    multiply(&Place::Cpu, &on_device)?;

    section("All on the CPU");
    multiply(&Place::Cpu, &Place::Cpu)
    // ANCHOR_END: three_ways
}

// ANCHOR: multiply
/// Makes two matrices in one place, and multiplies them in another.
fn multiply(inputs: &Place, work: &Place) -> Result<()> {
    let a = Matrix::new("a", array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], inputs)?;
    let b = Matrix::new("b", array![[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], inputs)?;
    let c = Matrix::product("c", a, b, work)?.into_host()?;

    println!("{c}");
    ensure!(c == array![[22.0, 28.0], [49.0, 64.0]], "the product is wrong");
    Ok(())
}
// ANCHOR_END: multiply
