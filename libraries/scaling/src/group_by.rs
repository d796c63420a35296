//! A group-by whose rows are shared among workers, and taken a chunk at a time where they must be.

use crate::{Cluster, Part, Worker};
use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, RecordBatch};
use dataframes::{Frame, arrow_bytes, cell};
use gpu::{Device, format_bytes};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each key, as JSON: how many values it has, and their sum. Unlike means, these can be added.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
// ANCHOR: groups
pub struct Groups {
    by_key: BTreeMap<String, Tally>,
}
// ANCHOR_END: groups

/// It is sent as a count and the sum's bits, since JSON has no infinity and no NaN.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
// ANCHOR: tally
struct Tally {
    count: u64,
    sum: f64,
}
// ANCHOR_END: tally

impl From<(u64, u64)> for Tally {
    fn from((count, bits): (u64, u64)) -> Self {
        Self { count, sum: f64::from_bits(bits) }
    }
}

impl From<Tally> for (u64, u64) {
    fn from(tally: Tally) -> Self {
        (tally.count, tally.sum.to_bits())
    }
}

impl Groups {
    // ANCHOR: add
    /// Adds to a key's tally, which starts from zero if the key is new.
    fn add(&mut self, key: String, count: u64, sum: f64) {
        let tally = self.by_key.entry(key).or_default();
        tally.count += count;
        tally.sum += sum;
    }
    // ANCHOR_END: add

    /// Each key, with its count and its mean.
    pub fn means(&self) -> impl Iterator<Item = (&str, u64, f64)> {
        let groups = self.by_key.iter();
        groups.map(|(key, tally)| (key.as_str(), tally.count, tally.sum / tally.count as f64))
    }
}

// ANCHOR: summarise
/// One worker's summary: the groups of its own partition.
fn summarise(table: &RecordBatch, part: Part, worker: &Worker) -> Result<Groups> {
    let rows = part.share(table.num_rows());
    let partition = table.slice(rows.start, rows.len());
    match worker {
        Worker::Device(device) => {
            let (groups, _chunks) = in_chunks(device, &partition)?;
            Ok(groups)
        }
        Worker::Cpu => Ok(on_cpu(&partition)),
    }
}
// ANCHOR_END: summarise

/// Groups a table that has two columns: keys, and numbers.
pub fn group_mean(cluster: &Cluster, table: &RecordBatch) -> Result<Groups> {
    check(table)?;
    // ANCHOR: group_mean
    let summaries = cluster.gather(|part, worker| summarise(table, part, worker))?;

    let mut all = Groups::default();
    for summary in summaries {
        for (key, tally) in summary.by_key {
            all.add(key, tally.count, tally.sum);
        }
    }
    // ANCHOR_END: group_mean
    Ok(all)
}

fn check(table: &RecordBatch) -> Result<()> {
    let is_numbers = |column: &dyn Array| {
        column.as_primitive_opt::<Int64Type>().is_some()
            || column.as_primitive_opt::<Float64Type>().is_some()
    };
    ensure!(
        matches!(table.columns(), [_, values] if is_numbers(values)),
        "this needs a column of keys and one of numbers"
    );
    Ok(())
}

// ANCHOR: on_cpu
/// Groups a table a row at a time. A missing value makes its key known, but is not counted.
fn on_cpu(table: &RecordBatch) -> Groups {
    let mut groups = Groups::default();
    for row in 0..table.num_rows() {
        let key = cell(table.column(0), row).to_string();
        match number(table.column(1), row) {
            Some(value) => groups.add(key, 1, value),
            None => groups.add(key, 0, 0.0),
        }
    }
    groups
}

/// The number in that row of a column of integers or floats, unless it is missing.
fn number(column: &dyn Array, row: usize) -> Option<f64> {
    if column.is_null(row) {
        return None;
    }
    match column.as_primitive_opt::<Int64Type>() {
        Some(integers) => Some(integers.value(row) as f64),
        None => Some(column.as_primitive::<Float64Type>().value(row)),
    }
}
// ANCHOR_END: on_cpu

// ANCHOR: worst_case
/// The most device memory that grouping these rows can take, which is when every key is different.
fn worst_case(chunk: &RecordBatch) -> u64 {
    // Room for the hash table and the tallies.
    const WORK_BYTES_PER_ROW: usize = 64;
    const SPARE_BYTES: usize = 4096;
    // The rows, and a result that may be as large.
    let rows_and_result = 2 * arrow_bytes(chunk);
    (rows_and_result + WORK_BYTES_PER_ROW * chunk.num_rows() + SPARE_BYTES) as u64
}
// ANCHOR_END: worst_case

/// Groups a table in chunks that fit the device's free memory. Also gives how many there were.
pub fn in_chunks(device: &Device, table: &RecordBatch) -> Result<(Groups, usize)> {
    check(table)?;
    // ANCHOR: chunks
    let room = device.free_memory()?;
    let mut groups = Groups::default();
    let mut rows_done = 0;
    let mut chunks = 0;
    while rows_done < table.num_rows() {
        // Try all the rows that are left, and drop the last quarter until they fit.
        let mut chunk = table.slice(rows_done, table.num_rows() - rows_done);
        while worst_case(&chunk) > room {
            ensure!(chunk.num_rows() > 1, no_room(device, &chunk, room));
            chunk = chunk.slice(0, chunk.num_rows() * 3 / 4);
        }
        add_chunk(&mut groups, device, &chunk)?;
        rows_done += chunk.num_rows();
        chunks += 1;
    }
    // ANCHOR_END: chunks
    Ok((groups, chunks))
}

fn no_room(device: &Device, row: &RecordBatch, room: u64) -> String {
    let needed = format_bytes(worst_case(row));
    format!("one row needs {needed}, and {} has {} free", device.id(), format_bytes(room))
}

// ANCHOR: add_chunk
/// Groups one chunk on the device, and adds the result to `groups`.
fn add_chunk(groups: &mut Groups, device: &Device, chunk: &RecordBatch) -> Result<()> {
    let columns = [("key", chunk.column(0).clone()), ("value", chunk.column(1).clone())];
    let frame = Frame::from_arrow(device, &RecordBatch::try_from_iter(columns)?)?;
    let result = frame.group_mean("key", "value")?.to_arrow()?;

    // The result has a row for each key: the key, a count and a mean.
    let counts = result.column(1).as_primitive::<Int64Type>();
    for row in 0..result.num_rows() {
        let key = cell(result.column(0), row).to_string();
        let count = counts.value(row) as u64;
        let mean = number(result.column(2), row).unwrap_or(0.0);
        groups.add(key, count, mean * count as f64);
    }
    Ok(())
}
// ANCHOR_END: add_chunk
