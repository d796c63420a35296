//! Chapter 8: an array library.

mod story;

use anyhow::Result;
use ch08_arrays::experiments;
use clap::Parser;
use course::{Chapter, section};
use std::path::PathBuf;
use std::process::ExitCode;
use story::{files, photo, tour};

/// Uses a small array library whose numbers stay on the device, and then looks inside it.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Load this array, of up to 4 axes and 4,000 million elements, describe it, and do nothing else
    #[arg(long, value_name = "FILE")]
    npy: Option<PathBuf>,
    /// Round the file's numbers to f32, if they are of another type
    #[arg(long, requires = "npy")]
    as_f32: bool,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    let device = &chapter.device;
    if let Some(path) = &args.npy {
        return files::describe(device, path, args.as_f32);
    }
    tour::making(device)?;
    tour::views(device)?;
    tour::broadcasting(device)?;
    tour::in_place(device)?;
    tour::axes(device)?;
    tour::sorting_and_multiplying(device)?;
    tour::generic(device)?;
    photo::compress(device)?;
    tour::fusing_by_hand(device)?;
    section("Fusion");
    experiments::FUSION.show(&chapter)?;
    section("Single operations");
    experiments::SINGLE.show(&chapter)?;
    files::there_and_back(device)?;
    tour::two_devices(device)
}
