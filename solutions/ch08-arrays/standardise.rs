//! `mean_axis(1)` gives a line with a number for each row. Broadcasting lines shapes up at their ends,
//! so that line must become a column before it goes with the table. On a square table, leaving that
//! out is no error at all, and is wrong.

use anyhow::Result;
use arrays::Array;

/// Gives each row of `table` a mean of 0 and a standard deviation of 1.
pub fn standardise(table: &mut Array) -> Result<()> {
    // The shape of a column that has one number for each row.
    let rows = table.shape()[0];
    let column = [rows, 1];

    let means = table.mean_axis(1)?.reshape(&column)?;
    table.sub_in_place(&means)?;

    // The table now holds distances from the mean. `*` takes a `&Array`, and not a `&mut Array`.
    let distances: &Array = table;
    let squares = (distances * distances)?;
    let variances = squares.mean_axis(1)?;
    let deviations = variances.sqrt()?;
    table.div_in_place(&deviations.reshape(&column)?)
}
