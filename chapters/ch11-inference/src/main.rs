//! Chapter 11: running ONNX models.

mod story;

use anyhow::Result;
use ch11_inference::experiments;
use clap::Parser;
use course::{Chapter, section};
use onnx_runtime::Runtime;
use std::process::ExitCode;
use story::{digits, matmul, own_file};

/// Writes, reads and runs ONNX models: on the course's kernels, and on ONNX Runtime if it is there.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    #[command(flatten)]
    own: own_file::Args,
}

fn main() -> ExitCode {
    course::output::stop_when_closed();
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    if let Some(path) = &args.own.model {
        return own_file::run(path, &args.own, args.common.device);
    }
    let (chapter, runtime) = (Chapter::start(&args.common)?, Runtime::load()?);
    let job = matmul::write(&chapter)?;
    matmul::read()?;
    matmul::on_our_kernels(&chapter.device, &job)?;
    section("From host to host");
    experiments::SERVING.show(&chapter)?;
    matmul::on_onnx_runtime(runtime, &job)?;
    let (test, guesses) = digits::export(&chapter.device)?;
    digits::on_our_kernels(&test, &guesses)?;
    digits::on_onnx_runtime(runtime, &test, &guesses)?;
    digits::refusals(&chapter.device)
}
