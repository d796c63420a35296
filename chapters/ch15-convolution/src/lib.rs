//! Chapter 15's sections. The benchmarks run its experiments too.

pub mod filters;
pub mod layers;
pub mod network;
pub mod photo;
mod reference;

use course::experiment::Experiment;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 4] =
    [filters::FILTER, layers::LAYER, network::ONE_IMAGE, network::BATCH];

/// Such as `64 images of 28×28`.
fn images(batch: usize, side: usize) -> String {
    let plural = if batch == 1 { "" } else { "s" };
    format!("{} image{plural} of {side}×{side}", course::grouped(batch as u64))
}

/// Prints numbers in rows of that `width`, under a title.
fn print_rows(title: &str, numbers: &[f32], width: usize) {
    println!("{title}:");
    for row in numbers.chunks(width) {
        println!("{}", row.iter().map(|number| format!("{number:6}")).collect::<String>());
    }
}
