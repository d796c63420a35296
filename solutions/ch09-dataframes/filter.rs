//! A mask is one bit a row, so testing and combining cost little. Fetching rows is the dear part, and
//! it is done for every column of the table that is filtered. Choosing columns is free, so choose
//! first. A null passes no test, so those flights drop out by themselves.

use anyhow::Result;
use dataframes::{Frame, Test};

/// Gives the `dest` and `dep_delay` of the flights that left late and arrived on time.
pub fn filter(flights: &Frame) -> Result<Frame> {
    let left_late = flights.column("dep_delay")?.compare(Test::Greater, 0)?;
    let on_time = flights.column("arr_delay")?.compare(Test::AtMost, 0)?;
    let mask = left_late.and(&on_time)?;

    let wanted_columns = flights.select(&["dest", "dep_delay"])?;
    wanted_columns.filter(&mask)
}
