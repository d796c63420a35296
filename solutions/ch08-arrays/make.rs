//! The device makes the two short lines, and broadcasting stretches them by giving each a stride of
//! 0. So the only large buffer is the result, and it is written once. Built on the host, a table of
//! 10,000×10,000 would have to cross as 400 MB.

use anyhow::Result;
use arrays::Array;
use gpu::Device;

/// Gives the multiplication table with so many `rows` and `columns`, on the device.
pub fn make(device: &Device, rows: usize, columns: usize) -> Result<Array> {
    // The numbers from 1 to `rows`, stood on end as a column.
    let row_indices = Array::arange(device, rows)?;
    let row_numbers = (&row_indices + 1.0)?;
    let down = row_numbers.reshape(&[rows, 1])?;

    // The numbers from 1 to `columns`, in a line.
    let column_indices = Array::arange(device, columns)?;
    let across = (&column_indices + 1.0)?;

    &down * &across
}
