//! `--csv`: a group-by on the reader's own file.

use anyhow::Result;
use arrow_array::RecordBatch;
use csv_file::{Csv, Options};
use dataframes::{Frame, Order, cell};
use gpu::{Choice, Device};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Group this file, of up to 1 GiB, and do nothing else. It may be gzipped
    #[arg(long, value_name = "FILE", requires_all = ["by", "value"])]
    pub csv: Option<PathBuf>,
    /// The column to group by
    #[arg(long, value_name = "COL", requires = "csv")]
    by: Option<String>,
    /// The column of numbers to count and average
    #[arg(long, value_name = "COL", requires = "csv")]
    value: Option<String>,
    /// Print every group as JSON
    #[arg(long, requires = "csv")]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub fn group(path: &Path, args: &Args, choice: Choice) -> Result<()> {
    let (device, reason) = Device::choose(choice)?;
    eprintln!("Running on {device}, because {reason}.");
    let csv = Csv::open(path, args.options)?;
    csv.notes.iter().for_each(|note| eprintln!("note: {note}"));
    let [by, value] = [&args.by, &args.value].map(|name| name.as_deref().unwrap_or_default());
    // ANCHOR: own_file
    let keys = csv.table.column(csv.find(by)?);
    let values = csv.table.column(csv.find_numbers(value)?);
    let both = RecordBatch::try_from_iter([("key", keys.clone()), ("value", values.clone())])?;
    let groups = Frame::from_arrow(&device, &both)?.group_mean("key", "value")?;
    let groups = groups.sort_by("key", Order::Ascending)?;
    // ANCHOR_END: own_file
    let text = if args.json {
        let all = groups.to_arrow()?;
        let at = |column: usize, row: usize| cell(all.column(column), row);
        let group = |row| json!({ "key": at(0, row), "count": at(1, row), "mean": at(2, row) });
        json!({ "groups": (0..all.num_rows()).map(group).collect::<Vec<_>>() }).to_string()
    } else {
        groups.preview(40)?
    };
    println!("{text}");
    Ok(())
}
