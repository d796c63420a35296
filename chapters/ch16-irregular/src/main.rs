//! Chapter 16: when threads have unequal work.

use anyhow::Result;
use ch16_irregular::links::Links;
use ch16_irregular::{graphs, layouts, own_file, products};
use clap::Parser;
use course::{Chapter, section};
use std::path::PathBuf;
use std::process::ExitCode;

/// Multiplies sparse matrices by vectors, and ranks and searches a graph.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    common: course::Args,
    /// Multiply, rank and search this Matrix Market file, which may be gzipped, and do nothing else
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    mtx: Option<PathBuf>,
    /// The vertex to search from, counted from 1 as in the file [default: 1]
    #[arg(long, value_name = "VERTEX", requires = "mtx")]
    from: Option<usize>,
}

fn main() -> ExitCode {
    course::exit_code(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let chapter = Chapter::start(&args.common)?;
    let stream = &chapter.stream;
    if let Some(path) = &args.mtx {
        return own_file::run(stream, path, args.from);
    }
    layouts::three_layouts()?;
    let links = Links::embedded()?;
    links.describe()?;
    products::who_works(&links)?;
    layouts::merge_path(stream)?;
    section("A mesh");
    products::MESH.show(&chapter)?;
    section("Even rows");
    products::EVEN.show(&chapter)?;
    section("A power law");
    products::POWER_LAW.show(&chapter)?;
    section("PageRank");
    graphs::rank(stream, &links.graph, &|page| links.name(page))?;
    section("Breadth-first search");
    graphs::search(stream, &links.graph, links.find("struct std::vec::Vec")?, &|page| {
        links.name(page)
    })?;
    section("Sharing a frontier");
    graphs::SEARCH.show(&chapter)
}
