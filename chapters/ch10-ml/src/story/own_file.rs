//! `--csv`: learning from the reader's own table.

use super::{percent, train};
use anyhow::{Context, Result};
use course::grouped;
use gpu::Device;
use learning::{Classifier, Confusion, Dataset, Knn, Scaler, Training};
use std::path::{Path, PathBuf};
use table_file::{Format, Others, Size, Wanted};

/// A confusion matrix of more classes than this would not fit a terminal.
const MOST_SHOWN: usize = 20;
/// What the host keeps of a row: its label, its class, and its place in the split.
const LABEL_BYTES: u64 = 40;
/// A cell is copied on the host, as an `f64` in its column's own units.
const COPY_BYTES: u64 = 8;
/// What a cell takes on the device: it is there as it was read, and twice as an `f32`.
const CELL_BYTES: u64 = 16;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Learn from this CSV or Parquet file, of up to 1 GiB, and do nothing else. CSV may be gzipped
    #[arg(long, visible_alias = "parquet", value_name = "FILE", requires = "label")]
    pub csv: Option<PathBuf>,
    /// The column to predict, with 2 to 1,000 classes. Every other must be numbers
    #[arg(long, value_name = "COL", requires = "csv")]
    label: Option<String>,
    /// A column to leave out, such as a name or a row number. It may be given again
    #[arg(long, value_name = "COL", requires = "csv")]
    drop: Vec<String>,
    #[command(flatten)]
    format: Format,
}

pub fn learn(device: &Device, path: &Path, args: &Args, k: usize) -> Result<()> {
    course::allow_long_kernels(device);
    let label = args.label.as_deref().unwrap_or_default();
    let wanted = Wanted { key: label, others: Others::AllBut(&args.drop) };
    // The simulator's memory is the host's.
    let simulated = if device.is_simulator() { device.free_memory()? } else { 0 };
    let later = |size: Size| {
        let cells = size.rows * size.columns;
        LABEL_BYTES * size.rows + COPY_BYTES * cells + simulated.min(CELL_BYTES * cells)
    };
    let csv = table_file::open(path, args.format, wanted, later)?;
    for note in &csv.notes {
        eprintln!("note: {note}");
    }
    // ANCHOR: own_file
    let (all, notes) = Dataset::from_csv_in_own_units(device, &csv, label, &[])
        .with_context(|| format!("cannot learn from {}", path.display()))?;
    for note in notes {
        eprintln!("note: {note}");
    }
    drop(csv);
    let (train_set, test) = all.split(1)?;
    let scaler = Scaler::fit(&train_set.features)?;
    let train_set = scaler.transform(&train_set)?;
    let test = scaler.transform(&test)?;
    let knn = Knn::fit(&train_set, k).context("choose another with --k")?;
    // ANCHOR_END: own_file
    let [rows, seen, unseen] =
        [all.rows(), train_set.rows(), test.rows()].map(|rows| grouped(rows as u64));
    let (_, features) = all.features.dim2()?;
    let classes = &all.classes;
    println!(
        "{rows} rows of {features} feature(s) in {} classes: {seen} to learn from, {unseen} to test on",
        classes.len()
    );
    // About 500 steps, whatever the table's size.
    let how = Training::default();
    let how = Training { epochs: 500usize.div_ceil(train_set.rows().div_ceil(how.batch)), ..how };
    let models: [(_, &dyn Classifier); 2] =
        [(format!("k-NN with k = {k}"), &knn), ("the network".into(), &train(&train_set, how)?.0)];
    for (name, model) in models {
        let confusion = Confusion::new(&test.labels, &model.predict(&test.features)?);
        let right: usize =
            (0..classes.len() as u32).map(|class| confusion.count(class, class)).sum();
        println!("\n{name} gets {} right", percent(right as f64 / test.rows() as f64));
        if classes.len() <= MOST_SHOWN {
            println!("{}", confusion.table(classes, classes));
        }
    }
    Ok(())
}
