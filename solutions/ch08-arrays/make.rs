//! The device makes the two short lines, and broadcasting stretches them by giving each a stride of
//! 0. So the only large buffer is the result, and it is written once. Built on the host, a table of
//! 10,000×10,000 would have to cross as 400 MB.

use anyhow::Result;
use arrays::Array;
use gpu::Device;

pub fn make(device: &Device, rows: usize, columns: usize) -> Result<Array> {
    let down = (&Array::arange(device, rows)? + 1.0)?.reshape(&[rows, 1])?;
    let across = (&Array::arange(device, columns)? + 1.0)?;
    &down * &across
}
