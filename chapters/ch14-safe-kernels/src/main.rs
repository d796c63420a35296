//! Chapter 14: kernels with no `unsafe`.

#![forbid(unsafe_code)]

use anyhow::Result;
use ch14_safe_kernels::{blocks, lists, mistakes, streams, twins};
use clap::Parser;
use course::{Chapter, section};
use std::process::ExitCode;

/// Runs kernels that the compiler and the launch have checked, beside their unsafe twins.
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
    lists::doubling(stream)?;
    lists::in_place(stream)?;
    mistakes::refused_launches(stream)?;
    blocks::blurring(stream)?;
    blocks::rows(stream)?;
    blocks::tiles(stream)?;
    blocks::counting(stream)?;
    mistakes::clean_panics(stream)?;
    streams::two_streams(&chapter.device)?;
    section("Beside their twins");
    twins::TWINS.show(&chapter)
}
