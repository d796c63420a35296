//! Chapter 15: convolution.

use anyhow::Result;
use ch15_convolution::{filters, layers, network, photo};
use clap::Parser;
use course::{Chapter, section};
use hub::Source;
use pictures::Picture;
use std::path::PathBuf;
use std::process::ExitCode;

/// Runs filters and convolutional layers, and has a published ResNet-18 name what is in a photo.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Name what is in this PNG or JPEG, and do nothing else
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    image: Option<PathBuf>,
    /// ResNet-18's weights: a name on huggingface.co, or a folder that holds model.safetensors
    #[arg(long, value_name = "NAME|FOLDER", default_value = resnet::NAME)]
    model: PathBuf,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let source = Source::new(&args.model)?;
    let own_picture = args.image.as_deref().map(Picture::open).transpose()?;
    let chapter = Chapter::start(&args.common)?;
    if let Some(picture) = own_picture {
        return photo::name(&chapter.device, &source, &picture);
    }
    let stream = &chapter.stream;
    filters::on_a_line(stream)?;
    filters::on_a_photo(stream)?;
    section("Five ways to filter");
    filters::FILTER.show(&chapter)?;
    layers::patches(stream)?;
    section("Four ways to do a layer");
    layers::LAYER.show(&chapter)?;
    layers::pooling(stream)?;
    network::folding()?;
    photo::the_cat(&chapter.device, &source)?;
    section("One image");
    network::ONE_IMAGE.show(&chapter)?;
    section("A batch");
    network::BATCH.show(&chapter)
}
