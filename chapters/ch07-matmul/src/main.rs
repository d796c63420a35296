//! Chapter 7: the matrix product, from naive to tuned.

use anyhow::Result;
use ch07_matmul::{kinds, ladder, roofline, shapes, symmetry};
use clap::Parser;
use course::{Chapter, section};
use std::process::ExitCode;

/// Multiplies matrices in seven ways, each faster than the last. --size is the side of a matrix.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Launch each of the seven once and do nothing else, for a profiler to look at
    #[arg(long)]
    once: bool,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    if args.once {
        return ladder::once(&chapter);
    }
    let counted = ladder::rung_by_rung()?;
    section("The ladder");
    ladder::LADDER.show(&chapter)?;
    section("Two roofs");
    roofline::ROOFS.show(&chapter)?;
    roofline::ceilings(&counted)?;
    shapes::awkward(&chapter.stream)?;
    section("Other sizes");
    shapes::SIZES.show(&chapter)?;
    section("One row");
    kinds::ONE_ROW.show(&chapter)?;
    section("A long k");
    kinds::LONG_K.show(&chapter)?;
    kinds::choices();
    shapes::column_order(&chapter.stream)?;
    section("Half the work");
    symmetry::SYMMETRY.show(&chapter)
}
