//! `--csv`: a group-by on the reader's own file.

use anyhow::Result;
use arrow_array::RecordBatch;
use course::output::stop_if_closed;
use dataframes::{Frame, Order, cell};
use gpu::{Choice, Device};
use serde_json::json;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use table_file::{Format, Others, Size, Wanted};

/// What the device may need to group and sort, if every row has a key of its own.
const MOST_BYTES_A_ROW: u64 = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Group this CSV or Parquet file, of up to 1 GiB, and do nothing else. CSV may be gzipped
    #[arg(long, visible_alias = "parquet", value_name = "FILE", requires_all = ["by", "value"])]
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
    format: Format,
}

pub fn group(path: &Path, args: &Args, choice: Choice) -> Result<()> {
    let (device, reason) = Device::choose(choice)?;
    eprintln!("Running on {device}, because {reason}.");
    course::allow_long_kernels(&device);
    let [by, value] = [&args.by, &args.value].map(|name| name.as_deref().unwrap_or_default());
    let wanted = Wanted { key: by, others: Others::One(value) };
    // The simulator's memory is the host's.
    let simulated = if device.is_simulator() { device.free_memory()? } else { 0 };
    let later = |size: Size| simulated.min(size.text + MOST_BYTES_A_ROW * size.rows);
    // ANCHOR: own_file
    let file = table_file::open(path, args.format, wanted, later)?;
    for note in &file.notes {
        eprintln!("note: {note}");
    }
    let keys = file.table.column(file.find(by)?).clone();
    let values = file.table.column(file.find_numbers(value)?).clone();
    drop(file);
    let both = RecordBatch::try_from_iter([("key", keys), ("value", values)])?;
    let table = Frame::from_arrow(&device, &both)?;
    drop(both);
    let groups = table.group_mean("key", "value")?;
    drop(table);
    let groups = groups.sort_by("key", Order::Ascending)?;
    // ANCHOR_END: own_file
    if args.json {
        stop_if_closed(print_json(&groups.to_arrow()?))?;
    } else {
        println!("{}", groups.preview(40)?);
    }
    Ok(())
}

/// A group at a time, since there may be millions.
fn print_json(groups: &RecordBatch) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    write!(output, r#"{{"groups":["#)?;
    for row in 0..groups.num_rows() {
        let at = |column: usize| cell(groups.column(column), row);
        let group = json!({ "key": at(0), "count": at(1), "mean": at(2) });
        let comma = if row == 0 { "" } else { "," };
        write!(output, "{comma}{group}")?;
    }
    writeln!(output, "]}}")?;
    output.flush()
}
