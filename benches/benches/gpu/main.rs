//! Everything that the book quotes from a real GPU. Each result is checked before it is timed.
//!
//! With `COURSE_RECORD=data/recorded.json`, the medians are written to that file.
//! `COURSE_ONLY=sum,scan` measures only those experiments, and keeps the other recorded figures.

mod bench;
mod first;
mod peers;

use anyhow::{Context, Result, bail, ensure};
use bench::Bench;
use benches::experiments;
use course::recorded::Recorded;
use gpu::{Choice, Device};
use std::process::ExitCode;

fn main() -> ExitCode {
    // SAFETY: no other thread exists yet. A cold start must not find compiled kernels on disk.
    unsafe { std::env::set_var("CUDA_CACHE_DISABLE", "1") };
    course::exit_code(run())
}

fn run() -> Result<()> {
    let (device, reason) = Device::choose(Choice::from_env()?)?;
    ensure!(!device.is_simulator(), "these benchmarks need a GPU: {reason}");
    let mut bench = Bench::new(benches::empty_record(&device, "cargo bench --bench gpu")?);
    let result = measure(&mut bench, &device);
    for experiment in experiments() {
        if let Ok(table) = bench.recorded.table(experiment.name) {
            println!("\n{}, {table}", experiment.name);
        }
    }
    // What was measured before a failure is worth keeping, though not in place of a whole record.
    if let Some(path) = std::env::var_os("COURSE_RECORD") {
        let path = lab::root().join(path);
        let path = if result.is_ok() { path } else { path.with_extension("partial.json") };
        std::fs::write(&path, bench.recorded.to_json())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    result
}

fn measure(bench: &mut Bench, device: &Device) -> Result<()> {
    let only = std::env::var("COURSE_ONLY").ok();
    let only: Option<Vec<&str>> = only.as_ref().map(|names| names.split(',').collect());
    let known: Vec<&str> = experiments().map(|one| one.name).chain(["first"]).collect();
    if let Some(name) = only.iter().flatten().find(|name| !known.contains(name)) {
        bail!("COURSE_ONLY names `{name}`, which is none of {}", known.join(", "));
    }
    let chosen = only.as_ref().unwrap_or(&known);
    if chosen.contains(&"first") {
        first::all(bench, device)?;
    }
    for experiment in experiments().filter(|experiment| chosen.contains(&experiment.name)) {
        bench.experiment(device, experiment)?;
    }
    ch07_matmul::roofline::add_intensities(&mut bench.recorded)?;
    peers::add(&mut bench.recorded, device, chosen)?;
    if only.is_some() {
        bench.recorded.fill_from(&Recorded::embedded()?)?;
    }
    Ok(())
}
