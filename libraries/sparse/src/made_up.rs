//! Square matrices of any size, to practise on. Their values are small whole numbers.

use crate::{Csr, MOST_STEPS};
use anyhow::{Result, ensure};
use ops::uniform;

/// Sixteen entries in every row, in scattered columns.
pub fn even(rows: usize) -> Result<Csr> {
    scattered(rows, |_| 16)
}

// ANCHOR: power_law
/// About as many entries as [`even`] has, but most rows are short and a few are very long.
pub fn power_law(rows: usize) -> Result<Csr> {
    scattered(rows, |row| {
        // A row that is 4 times as long is 8 times as rare.
        let rarity = 1.0 / (1.0 - f64::from(uniform(1, row as u64)));
        (5.5 * rarity.powf(2.0 / 3.0)) as usize
    })
}
// ANCHOR_END: power_law

/// Each row is cut into as many bands as it has entries, with one entry somewhere in each.
pub fn scattered(rows: usize, length_of: impl Fn(usize) -> usize) -> Result<Csr> {
    from_rows(rows, |row, columns| {
        let length = length_of(row).min(rows);
        for band in 0..length {
            let band_width = rows / length;
            let within = f64::from(uniform(2, columns.len() as u64)) * band_width as f64;
            columns.push((band * band_width + within as usize) as u32);
        }
    })
}

/// A row for each point of a square grid, with entries for the point and its four neighbours.
pub fn mesh(side: usize) -> Result<Csr> {
    from_rows(side.saturating_mul(side), |point, columns| {
        let (row, column) = (point / side, point % side);
        let near = [
            (row > 0).then(|| point - side),
            (column > 0).then(|| point - 1),
            Some(point),
            (column + 1 < side).then(|| point + 1),
            (row + 1 < side).then(|| point + side),
        ];
        columns.extend(near.into_iter().flatten().map(|point| point as u32));
    })
}

/// `add_row` appends a row's columns to those of the rows before it.
fn from_rows(rows: usize, add_row: impl Fn(usize, &mut Vec<u32>)) -> Result<Csr> {
    let mut offsets = vec![0];
    let mut columns = Vec::new();
    for row in 0..rows {
        add_row(row, &mut columns);
        ensure!(rows + columns.len() <= MOST_STEPS, "{rows} rows of these are past the limit");
        offsets.push(columns.len() as u32);
    }
    let values = (0..columns.len()).map(|entry| (1 + entry % 3) as f32).collect();
    Csr::new(offsets, columns, values, rows)
}
