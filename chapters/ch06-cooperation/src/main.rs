//! Chapter 6: threads that cooperate.

use anyhow::Result;
use ch06_cooperation::{bugs, histogram, races, reduce, scan, sort};
use clap::Parser;
use course::{Chapter, section};
use std::process::ExitCode;

/// Builds a sum, a histogram, a scan, a filter and a sort out of threads that work together.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Run only two faulty kernels, with no checks, for compute-sanitizer to catch
    #[arg(long)]
    bugs: bool,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    let stream = &chapter.stream;
    if args.bugs {
        return bugs::unchecked(stream);
    }
    races::lost_updates(stream)?;
    races::the_finding()?;
    races::atomics(stream)?;
    reduce::shuffles(stream)?;
    reduce::small_tree(stream)?;
    section("Sums");
    reduce::LADDER.show(&chapter)?;
    reduce::drift()?;
    section("Histograms");
    histogram::LADDER.show(&chapter)?;
    scan::step_by_step(stream)?;
    section("Scans");
    scan::LADDER.show(&chapter)?;
    scan::compaction(stream)?;
    sort::step_by_step(stream)?;
    section("Sorts");
    sort::LADDER.show(&chapter)?;
    bugs::on_the_simulator()
}
