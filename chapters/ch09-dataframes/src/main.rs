//! Chapter 9: a dataframe library.

mod story;

use anyhow::Result;
use ch09_dataframes::experiments;
use clap::Parser;
use course::{Chapter, section};
use std::process::ExitCode;
use story::{flights, inside, own_file};

/// Asks questions of 336,776 real flights, with a small dataframe library that runs on the device.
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
    if let Some(path) = &args.own.csv {
        return own_file::group(path, &args.own, args.common.device);
    }
    let chapter = Chapter::start(&args.common)?;
    let table = &flights::load(&chapter.device)?;
    flights::choosing_columns(table)?;
    flights::counting(table)?;
    flights::filtering(table)?;
    flights::is_in(table)?;
    let carriers = flights::grouping(table)?;
    let named = flights::joining(&carriers)?;
    flights::upper_case(&named)?;
    flights::a_function_of_your_own(table)?;
    flights::a_raw_kernel(table)?;
    flights::rolling(table)?;
    inside::a_filter(&chapter.device)?;
    inside::a_hash_table(&chapter.device)?;
    section("A hundred million rows");
    experiments::QUERY.show(&chapter)
}
