//! Make the multiplication table with `rows` rows and `columns` columns, counting from 1. Copy
//! nothing to the device or from it, and allocate little more than the table itself.
//!
//! Two rows and three columns give `[[1, 2, 3], [2, 4, 6]]`.

use anyhow::Result;
use arrays::Array;
use gpu::Device;

/// Gives the multiplication table with so many `rows` and `columns`, on the device.
pub fn make(device: &Device, rows: usize, columns: usize) -> Result<Array> {
    // TODO: let the device do this.
    let mut numbers = Vec::new();
    for row in 1..=rows {
        for column in 1..=columns {
            numbers.push((row * column) as f32);
        }
    }
    Array::from_slice(device, &[rows, columns], &numbers)
}
