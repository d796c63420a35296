//! Chapter 17: attention.

use anyhow::Result;
use ch17_attention::{by_hand, ladder, rows};
use clap::Parser;
use course::{Chapter, section};
use std::process::ExitCode;

/// Runs softmax, the norms, and attention from stored scores up to FlashAttention on Hopper.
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
    by_hand::online_softmax(stream)?;
    section("Three passes, two and one");
    rows::PASSES.show(&chapter)?;
    by_hand::norms(stream)?;
    by_hand::backward(stream)?;
    for (title, experiment) in [
        ("Softmax at every width", rows::SOFTMAX),
        ("Layer norm at every width", rows::LAYER_NORM),
        ("RMS norm at every width", rows::RMS_NORM),
    ] {
        section(title);
        experiment.show(&chapter)?;
    }
    by_hand::four_tokens(stream)?;
    by_hand::masks(stream)?;
    ladder::memory()?;
    section("The ladder");
    ladder::LADDER.show(&chapter)?;
    ladder::skipping()?;
    section("The portable kernel");
    ladder::PORTABLE.show(&chapter)?;
    section("Hopper's kernel");
    ladder::HOPPER.show(&chapter)
}
