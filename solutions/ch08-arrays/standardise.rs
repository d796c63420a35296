//! `mean_axis(1)` gives a line with a number for each row. Broadcasting lines shapes up at their ends,
//! so that line must become a column before it goes with the table. On a square table, leaving that
//! out is no error at all, and is wrong.

use anyhow::Result;
use arrays::Array;

pub fn standardise(table: &mut Array) -> Result<()> {
    let column = [table.shape()[0], 1];
    table.sub_in_place(&table.mean_axis(1)?.reshape(&column)?)?;
    let spread = (&*table * &*table)?.mean_axis(1)?.sqrt()?;
    table.div_in_place(&spread.reshape(&column)?)
}
