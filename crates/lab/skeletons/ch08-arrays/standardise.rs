//! Shift and scale each *row* of `table`, to a mean of 0 and a standard deviation of 1. The standard
//! deviation is the square root of the mean of the squared distances from the mean.
//!
//! Change `table` itself, copy nothing to the host, and hold at most one other array of its size.
//!
//! `[[1, 3], [10, 30]]` becomes `[[-1, 1], [-1, 1]]`.

use anyhow::Result;
use arrays::Array;

/// Gives each row of `table` a mean of 0 and a standard deviation of 1.
pub fn standardise(table: &mut Array) -> Result<()> {
    // The shape of a column that has one number for each row.
    let rows = table.shape()[0];
    let column = [rows, 1];

    // TODO: take away each row's mean, and then divide by its standard deviation.
    Ok(())
}
