//! A group-by whose rows are shared among workers, and taken a chunk at a time where they must be.

use crate::{Cluster, Worker};
use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, RecordBatch};
use dataframes::{Frame, arrow_bytes, cell};
use gpu::{Device, format_bytes};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

// ANCHOR: groups
/// For each key, as JSON: how many values it has, and their sum. Unlike means, these can be added.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Groups(BTreeMap<String, (u64, Sum)>);

impl Groups {
    fn add(&mut self, key: String, count: u64, sum: f64) {
        let group = self.0.entry(key).or_default();
        *group = (group.0 + count, (f64::from_bits(group.1) + sum).to_bits());
    }

    /// Each key, with its count and its mean.
    pub fn means(&self) -> impl Iterator<Item = (&str, u64, f64)> {
        self.0
            .iter()
            .map(|(key, (count, sum))| (&**key, *count, f64::from_bits(*sum) / *count as f64))
    }
}
// ANCHOR_END: groups

/// An `f64`'s bits, since JSON has no infinity and no NaN.
type Sum = u64;

// ANCHOR: group_mean
/// `table` has two columns: keys, and numbers.
pub fn group_mean(cluster: &Cluster, table: &RecordBatch) -> Result<Groups> {
    check(table)?;
    let parts = cluster.gather(|part, worker| {
        let rows = part.share(table.num_rows());
        let own = table.slice(rows.start, rows.len());
        match worker {
            Worker::Device(device) => Ok(in_chunks(device, &own)?.0),
            Worker::Cpu => Ok(on_cpu(&own)),
        }
    })?;
    let mut all = Groups::default();
    for (key, (count, sum)) in parts.into_iter().flat_map(|part| part.0) {
        all.add(key, count, f64::from_bits(sum));
    }
    Ok(all)
}
// ANCHOR_END: group_mean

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

fn on_cpu(table: &RecordBatch) -> Groups {
    let (mut groups, values) = (Groups::default(), table.column(1));
    let number = |row| match values.as_primitive_opt::<Int64Type>() {
        Some(ints) => ints.value(row) as f64,
        None => values.as_primitive::<Float64Type>().value(row),
    };
    for row in 0..table.num_rows() {
        let value = values.is_valid(row).then(|| number(row));
        groups.add(
            cell(table.column(0), row).to_string(),
            value.is_some().into(),
            value.unwrap_or(0.0),
        );
    }
    groups
}

/// The most device memory that grouping these rows can take, which is when every key is different.
fn worst_case(chunk: &RecordBatch) -> u64 {
    (2 * arrow_bytes(chunk) + 64 * chunk.num_rows() + 4096) as u64
}

// ANCHOR: chunks
/// Groups a table in chunks that fit the device's free memory. Also gives how many there were.
pub fn in_chunks(device: &Device, table: &RecordBatch) -> Result<(Groups, usize)> {
    check(table)?;
    let (room, mut groups) = (device.free_memory()?, Groups::default());
    let (mut done, mut chunks) = (0, 0);
    while done < table.num_rows() {
        let mut chunk = table.slice(done, table.num_rows() - done);
        while worst_case(&chunk) > room {
            ensure!(
                chunk.num_rows() > 1,
                "one row needs {}, and {} has {} free",
                format_bytes(worst_case(&chunk)),
                device.id(),
                format_bytes(room)
            );
            chunk = chunk.slice(0, chunk.num_rows() * 3 / 4);
        }
        add_chunk(&mut groups, device, &chunk)?;
        (done, chunks) = (done + chunk.num_rows(), chunks + 1);
    }
    Ok((groups, chunks))
}
// ANCHOR_END: chunks

fn add_chunk(groups: &mut Groups, device: &Device, chunk: &RecordBatch) -> Result<()> {
    let named = RecordBatch::try_from_iter(
        ["key", "value"].into_iter().zip(chunk.columns().iter().cloned()),
    )?;
    let result = Frame::from_arrow(device, &named)?.group_mean("key", "value")?.to_arrow()?;
    let (counts, means) = (
        result.column(1).as_primitive::<Int64Type>(),
        result.column(2).as_primitive::<Float64Type>(),
    );
    for (row, (count, mean)) in counts.values().iter().zip(means).enumerate() {
        groups.add(
            cell(result.column(0), row).to_string(),
            *count as u64,
            mean.unwrap_or(0.0) * *count as f64,
        );
    }
    Ok(())
}
