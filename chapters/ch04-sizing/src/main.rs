//! Chapter 4: choosing the shape of a launch.

use anyhow::Result;
use ch04_sizing::{blur, grids, occupancy, sweeps, uneven};
use clap::Parser;
use course::{Chapter, section};
use pictures::Picture;
use std::path::PathBuf;
use std::process::ExitCode;

/// Works out and measures what the size of a block does, and then blurs a photo.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Blur this PNG or JPEG, of up to 16,384 pixels a side and 64 million in all, and do nothing else
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Where to save the blurred picture, as a PNG
    #[arg(long, value_name = "FILE", default_value = "blurred.png")]
    output: PathBuf,
    /// How many times to blur it
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u32).range(0..=10_000))]
    #[arg(allow_hyphen_values = true)]
    passes: u32,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    let stream = &chapter.stream;
    let input = args.image.as_deref();
    pictures::check_output(&args.output, input)?;
    if let Some(path) = input {
        return blur::a_photo(stream, &Picture::open(path)?, args.passes, &args.output);
    }
    occupancy::warps()?;
    occupancy::limits();
    occupancy::by_block_size();
    occupancy::by_registers();
    occupancy::ask_the_driver(&chapter.device)?;
    section("The tail");
    uneven::TAIL.show(&chapter)?;
    section("A sweep");
    sweeps::BLOCKS.show(&chapter)?;
    section("Grid-stride loops");
    sweeps::GRIDS.show(&chapter)?;
    section("Divergence");
    uneven::DIVERGENCE.show(&chapter)?;
    grids::two_dimensions(stream)?;
    grids::three_dimensions(stream)?;
    blur::a_photo(stream, &Picture::the_cat()?, args.passes, &args.output)?;
    section("The shape of a block");
    blur::SHAPES.show(&chapter)
}
