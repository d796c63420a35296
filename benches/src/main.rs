//! What `cargo book measure` runs: `measure FILE EXPERIMENT…` times those experiments on this GPU.
//!
//! Unlike the benchmarks, it makes do with the card that it finds. A problem shrinks to fit, and an
//! experiment that cannot run is left out.

use anyhow::{Context, Result, ensure};
use course::Chapter;
use course::experiment::{Experiment, Sample};
use course::recorded::Recorded;
use course::timing::median;
use gpu::{Choice, Device};
use std::path::PathBuf;
use std::process::ExitCode;

/// How many runs a time is the median of.
const RUNS: usize = 9;

fn main() -> ExitCode {
    course::exit_code(run())
}

fn run() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let file = PathBuf::from(arguments.next().context("run this with `cargo book measure`")?);
    let names: Vec<_> = arguments.collect();
    let (device, reason) = Device::choose(Choice::from_env()?)?;
    ensure!(!device.is_simulator(), "there is no GPU to measure: {reason}");

    let (mut recorded, mut measured) = (benches::empty_record(&device, "cargo book measure")?, 0);
    for experiment in benches::experiments().filter(|it| names.contains(&it.name.into())) {
        let name = experiment.name;
        match measure(&device, experiment, &mut recorded) {
            Ok(table) => {
                println!("{name}, {table}\n");
                measured += 1;
            }
            Err(error) => println!("{name} did not finish: {error:#}\n"),
        }
    }
    ensure!(measured > 0, "nothing could be measured, so {} is as it was", file.display());
    std::fs::write(&file, recorded.to_json())
        .with_context(|| format!("cannot write {}", file.display()))
}

fn measure(device: &Device, experiment: &Experiment, recorded: &mut Recorded) -> Result<String> {
    let size = experiment.size_on(&Chapter::on(device, None))?;
    let clock = &mut |_: &str, sample: Sample| median(RUNS, sample).map(Some);
    experiment.conduct(device, size, recorded, clock)?;
    recorded.table(experiment.name)
}
