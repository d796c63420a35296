//! Chapter 13: past one GPU, and past one machine.

mod story;

use anyhow::Result;
use ch13_scaling::experiments;
use clap::Parser;
use course::{Chapter, section};
use gpu::Choice;
use scaling::Cluster;
use std::process::ExitCode;
use story::{devices, jobs, limits, workers};

/// Shares work among streams and devices; or, when `mpirun` starts it, among processes.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Who shares the jobs, such as gpu:0,gpu:1,cpu [default: every GPU, or two simulated devices]
    #[arg(long, value_name = "DEVICES", value_delimiter = ',')]
    workers: Vec<Choice>,
    /// Use only so many of the flights and of the digits
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..), allow_hyphen_values = true)]
    rows: Option<u32>,
    /// The device memory that the chunked group-by may use
    #[arg(long, value_name = "BYTES", default_value_t = 2_000_000, allow_hyphen_values = true)]
    budget: u64,
}

fn main() -> ExitCode {
    course::output::stop_when_closed();
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let sizes = jobs::Sizes { numbers: args.common.size, rows: args.rows };
    if Cluster::is_a_rank() {
        let choices =
            if args.workers.is_empty() { &[args.common.device][..] } else { &args.workers };
        return Cluster::as_a_rank(choices, |cluster| jobs::all(cluster, sizes).map(drop));
    }
    let chapter = Chapter::start(&args.common)?;
    let cluster = devices::cluster(&chapter.device, args.common.device, &args.workers)?;
    section("Overlapping copies and kernels");
    experiments::OVERLAP.show(&chapter)?;
    devices::a_missing_wait()?;
    section("Graphs");
    experiments::GRAPH.show(&chapter)?;
    devices::peer_copy(&cluster)?;
    workers::ten_numbers()?;
    let flights = jobs::all(&cluster, sizes)?;
    devices::within_a_budget(&chapter.device, &flights, args.budget)?;
    limits::on_paper()
}
