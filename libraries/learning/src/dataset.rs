//! Examples with their right answers.

use crate::{each, units};
use anyhow::{Context, Result, bail, ensure};
use arrays::Array;
use arrow_array::RecordBatch;
use csv_file::Csv;
use dataframes::{Frame, cell};
use gpu::Device;
use kernels::learning;
use rand::{SeedableRng, rngs::SmallRng, seq::SliceRandom};
use serde_json::Value;
use std::collections::HashMap;

/// The test set gets one in so many of each class's rows.
const TEST_ONE_IN: usize = 5;
/// The most different labels that a data set may have.
pub const MOST_CLASSES: usize = 1000;

// ANCHOR: dataset
/// Examples, each with the class that it belongs to.
pub struct Dataset {
    /// A row for each example, on the device.
    pub features: Array,
    /// Each example's index in `classes`.
    pub labels: Vec<u32>,
    /// Each class's name.
    pub classes: Vec<String>,
}
// ANCHOR_END: dataset

impl Dataset {
    /// Every column but `label` and those in `unused` is a feature. An error names the file's line.
    ///
    /// Each number is rounded to `f32`, which keeps about seven digits. For values that differ only
    /// further on, such as timestamps, use [`from_csv_in_own_units`](Self::from_csv_in_own_units).
    pub fn from_csv(device: &Device, csv: &Csv, label: &str, unused: &[String]) -> Result<Self> {
        let (table, label) = choose_columns(csv, label, unused)?;
        Self::from_table(device, &table, label, |row| csv.place(row))
    }

    /// As [`from_csv`](Self::from_csv), for features that will be scaled. One whose values are too
    /// close, tiny or huge for `f32` is first shifted or divided, and a constant one becomes 0. The
    /// notes say which.
    ///
    /// The units are chosen from this file's values, so another file's may not be the same.
    pub fn from_csv_in_own_units(
        device: &Device,
        csv: &Csv,
        label: &str,
        unused: &[String],
    ) -> Result<(Self, Vec<String>)> {
        let (table, label) = choose_columns(csv, label, unused)?;
        let (table, notes) = units::fit_to_f32(&table, label, |row| csv.place(row))?;
        Ok((Self::from_table(device, &table, label, |row| csv.place(row))?, notes))
    }

    fn from_table(
        device: &Device,
        table: &RecordBatch,
        label: &str,
        place: impl Fn(usize) -> String,
    ) -> Result<Self> {
        let table = Frame::from_arrow(device, table)?;
        ensure!(table.rows() > 0, "the table has no rows");
        let (labels, classes) = number_classes(&table, label, &place)?;
        let features =
            table.drop_columns(&[label]).context("there are no features besides the label")?;
        Ok(Self { features: to_matrix(&features, place)?, labels, classes })
    }

    /// How many examples there are.
    pub fn rows(&self) -> usize {
        self.labels.len()
    }

    /// Those examples, in that order. Only the row numbers travel.
    pub fn take(&self, rows: &[u32]) -> Result<Self> {
        let labels = rows.iter().map(|row| self.labels.get(*row as usize).copied());
        let labels = labels
            .collect::<Option<_>>()
            .with_context(|| format!("there are only {} rows", self.rows()))?;
        Ok(Self {
            features: take_rows(&self.features, rows)?,
            labels,
            classes: self.classes.clone(),
        })
    }

    // ANCHOR: split
    /// A training set and a test set. The test set gets one in five of every class, at random.
    pub fn split(&self, seed: u64) -> Result<(Self, Self)> {
        let mut rows: Vec<u32> = (0..self.rows() as u32).collect();
        rows.shuffle(&mut SmallRng::seed_from_u64(seed));
        // Deal the shuffled rows out, counting each class separately.
        let mut seen = vec![0; self.classes.len()];
        let mut train = Vec::new();
        let mut test = Vec::new();
        for row in rows {
            let class = self.labels[row as usize] as usize;
            seen[class] += 1;
            if seen[class] % TEST_ONE_IN == 2 {
                test.push(row);
            } else {
                train.push(row);
            }
        }
        ensure!(!test.is_empty(), "no class has two rows, so none can be held back for testing");
        Ok((self.take(&train)?, self.take(&test)?))
    }
    // ANCHOR_END: split
}

// ANCHOR: take_rows
/// A new matrix of those rows, in that order.
pub(crate) fn take_rows(matrix: &Array, rows: &[u32]) -> Result<Array> {
    let stream = matrix.stream();
    let (_, columns) = matrix.dim2()?;
    let on_device = stream.clone_htod(rows)?;
    let config = each(rows.len() * columns);
    Array::written(stream, &[rows.len(), columns], |output| {
        let matrix = matrix.buffer();
        // SAFETY: there is a thread for each element, and the kernel checks the rows.
        unsafe { learning::take_rows(stream, config, matrix, &on_device, output, columns as u32)? };
        Ok(())
    })
}
// ANCHOR_END: take_rows

/// The label's column and the features', and the label's name as the file spells it.
fn choose_columns<'c>(
    csv: &'c Csv,
    label: &str,
    unused: &[String],
) -> Result<(RecordBatch, &'c str)> {
    let label = csv.find(label)?;
    let unused = unused.iter().map(|name| csv.find(name)).collect::<Result<Vec<_>>>()?;
    let kept: Vec<_> =
        (0..csv.table.num_columns()).filter(|at| *at == label || !unused.contains(at)).collect();
    let name = |at: usize| csv.table.schema_ref().field(at).name();
    for at in kept.iter().filter(|at| **at != label) {
        csv.find_numbers(name(*at)).with_context(|| {
            format!(
                "a feature must be numbers; to leave this one out, say --drop \"{}\"",
                name(*at)
            )
        })?;
    }
    Ok((csv.table.project(&kept)?, name(label)))
}

fn to_matrix(table: &Frame, place: impl Fn(usize) -> String) -> Result<Array> {
    let names: Vec<&str> = table.names().collect();
    let stream = table.column(names[0])?.stream();
    // ANCHOR: to_matrix
    let columns = names.len() as u32;
    let mut first_bad = stream.clone_htod(&vec![u32::MAX; names.len()])?;
    let config = each(table.rows());
    let matrix = Array::written(stream, &[table.rows(), names.len()], |matrix| {
        for column in 0..columns {
            let name = names[column as usize];
            let cells = table.column(name)?.number_cells();
            let cells = cells.with_context(|| format!("`{name}` cannot be a feature"))?;
            let first_bad = &mut first_bad;
            // SAFETY: there is a thread for each row, and the matrix has this column.
            unsafe {
                learning::fill_column(stream, config, cells, matrix, column, columns, first_bad)?
            };
        }
        Ok(())
    })?;
    // ANCHOR_END: to_matrix
    match stream.clone_dtoh(&first_bad)?.into_iter().zip(&names).min_by_key(|(row, _)| *row) {
        Some((row, name)) if row < u32::MAX => {
            let place = place(row as usize);
            let column = table.column(name)?.to_arrow()?;
            ensure!(
                !column.is_null(row as usize),
                "`{name}` is missing on {place}; fill it in, remove the row, or leave the column out"
            );
            bail!(
                "`{name}` is {} on {place}, and a feature must lie within ±1e15",
                cell(&column, row as usize)
            )
        }
        _ => Ok(matrix),
    }
}

/// Each row's class, and the classes' names in order.
fn number_classes(
    table: &Frame,
    label: &str,
    place: impl Fn(usize) -> String,
) -> Result<(Vec<u32>, Vec<String>)> {
    let column = table.column(label)?.to_arrow()?;
    // Number the names as they come, and put them in order afterwards.
    let mut arrivals: HashMap<String, usize> = HashMap::new();
    let mut labels = Vec::with_capacity(column.len());
    for row in 0..column.len() {
        let name = match cell(&column, row) {
            Value::Null => bail!("the label `{label}` is missing on {}", place(row)),
            Value::String(text) => text,
            number => number.to_string(),
        };
        let next = arrivals.len();
        labels.push(*arrivals.entry(name).or_insert(next) as u32);
        ensure!(
            arrivals.len() <= MOST_CLASSES,
            "`{label}` has more different values than the limit of {MOST_CLASSES} classes; is it a measurement?"
        );
    }
    let mut classes: Vec<String> = arrivals.keys().cloned().collect();
    let size = |name: &str| name.parse().unwrap_or(f64::INFINITY);
    classes.sort_by(|a, b| size(a).total_cmp(&size(b)).then(a.cmp(b)));
    ensure!(
        classes.len() > 1,
        "every row's `{label}` is `{}`, and learning needs two classes or more",
        classes[0]
    );
    let mut class_of_arrival = vec![0; classes.len()];
    for (class, name) in classes.iter().enumerate() {
        class_of_arrival[arrivals[name]] = class as u32;
    }
    for label in &mut labels {
        *label = class_of_arrival[*label as usize];
    }
    Ok((labels, classes))
}
