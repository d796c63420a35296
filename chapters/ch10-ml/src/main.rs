//! Chapter 10: machine learning.

mod story;

use anyhow::Result;
use ch10_ml::experiments;
use clap::Parser;
use course::{Chapter, section};
use std::process::ExitCode;
use story::{digits, own_file};

/// Learns to read handwritten digits on the device, in three ways.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    #[command(flatten)]
    own: own_file::Args,
    /// How many neighbours vote
    #[arg(long, short, default_value_t = 5, allow_hyphen_values = true)]
    k: usize,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    if let Some(path) = &args.own.csv {
        return own_file::learn(&chapter.device, path, &args.own, args.k);
    }
    let all = digits::load(&chapter.device)?;
    let raw = digits::split(&all)?;
    let scaled = digits::scale(&raw)?;
    digits::neighbours(&raw, &scaled, args.k)?;
    section("Searching faster");
    experiments::KNN.show(&chapter)?;
    digits::clusters(&all)?;
    digits::check_a_gradient(&scaled.0)?;
    digits::network(&scaled)
}
