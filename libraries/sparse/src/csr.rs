//! A sparse matrix on the host.

use anyhow::{Result, ensure};
use std::ops::Range;

/// The most rows and entries together. Kernels count them in 32 bits, with room for a last block.
pub const MOST_STEPS: usize = 4_000_000_000;

// ANCHOR: csr
/// A matrix in compressed sparse row form. Only its entries are stored, row after row.
#[derive(Debug, Clone, PartialEq)]
pub struct Csr {
    /// Row `r` has the entries from `offsets[r]` up to `offsets[r + 1]`.
    offsets: Vec<u32>,
    /// Each entry's column.
    columns: Vec<u32>,
    /// Each entry's value.
    values: Vec<f32>,
    /// How many columns the matrix has.
    width: usize,
}
// ANCHOR_END: csr

impl Csr {
    /// Checks the three lists, on which the kernels rely.
    pub fn new(
        offsets: Vec<u32>,
        columns: Vec<u32>,
        values: Vec<f32>,
        width: usize,
    ) -> Result<Self> {
        let entries = values.len();
        check_size(offsets.len().saturating_sub(1), entries)?;
        ensure!(
            columns.len() == entries,
            "there are {entries} values, and {} columns",
            columns.len()
        );
        let has_both_ends =
            offsets.first() == Some(&0) && offsets.last() == Some(&(entries as u32));
        ensure!(has_both_ends && offsets.is_sorted(), "the offsets must rise from 0 to {entries}");
        let outside = columns.iter().find(|column| **column as usize >= width);
        if let Some(column) = outside {
            anyhow::bail!("a matrix of {width} columns has no column {column}");
        }
        Ok(Self { offsets, columns, values, width })
    }

    // ANCHOR: from_entries
    /// From each entry's row, column and value, in any order. Those in one place are added together.
    pub fn from_entries(
        rows: usize,
        width: usize,
        mut entries: Vec<(u32, u32, f32)>,
    ) -> Result<Self> {
        check_size(rows, entries.len())?;
        entries.sort_by_key(|&(row, column, _)| (row, column));

        // Count each row's entries, one place along.
        let mut offsets = vec![0; rows + 1];
        let mut columns = Vec::new();
        let mut values = Vec::new();
        for repeats in entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (row, column, _) = repeats[0];
            ensure!((row as usize) < rows, "a matrix of {rows} rows has no row {row}");
            let value: f64 = repeats.iter().map(|&(_, _, value)| f64::from(value)).sum();
            offsets[row as usize + 1] += 1;
            columns.push(column);
            values.push(value as f32);
        }
        // A scan turns the counts into offsets.
        for row in 0..rows {
            offsets[row + 1] += offsets[row];
        }
        Self::new(offsets, columns, values, width)
    }
    // ANCHOR_END: from_entries

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    /// How many columns it has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Where each row's entries start, and then how many entries there are.
    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    /// Each entry's column.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }

    /// Each entry's value.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Which entries a row has.
    pub fn row(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// How many entries each row has.
    pub fn row_lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).map(|row| self.row(row).len())
    }

    /// How many entries the longest row has.
    pub fn longest_row(&self) -> usize {
        self.row_lengths().max().unwrap_or(0)
    }

    /// Each entry's row, column and value.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, f32)> {
        (0..self.rows()).flat_map(move |row| {
            self.row(row).map(move |entry| (row as u32, self.columns[entry], self.values[entry]))
        })
    }

    /// How many vertices it has as a graph, in which an entry is an edge from its row to its column.
    pub fn vertices(&self) -> Result<usize> {
        let rows = self.rows();
        ensure!(
            rows == self.width,
            "a graph's matrix is square, and this is {rows}×{}",
            self.width
        );
        ensure!(rows > 0, "the graph has no vertices");
        Ok(rows)
    }

    // ANCHOR: on_cpu
    /// The reference: y = A·x, added up in `f64`.
    pub fn multiply_on_cpu(&self, x: &[f32]) -> Vec<f32> {
        let mut y = Vec::with_capacity(self.rows());
        for row in 0..self.rows() {
            let mut sum = 0.0;
            for entry in self.row(row) {
                let column = self.columns[entry] as usize;
                sum += f64::from(self.values[entry]) * f64::from(x[column]);
            }
            y.push(sum as f32);
        }
        y
    }
    // ANCHOR_END: on_cpu
}

fn check_size(rows: usize, entries: usize) -> Result<()> {
    ensure!(
        rows.saturating_add(entries) <= MOST_STEPS,
        "{rows} rows and {entries} entries are past the limit of {MOST_STEPS} together"
    );
    Ok(())
}
