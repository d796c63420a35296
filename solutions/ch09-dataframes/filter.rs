//! A mask is one bit a row, so testing and combining cost little. Fetching rows is the dear part, and
//! it is done for every column of the table that is filtered. Choosing columns is free, so choose
//! first. A null passes no test, so those flights drop out by themselves.

use anyhow::Result;
use dataframes::{Frame, Test};

pub fn filter(flights: &Frame) -> Result<Frame> {
    let left_late = flights.column("dep_delay")?.compare(Test::Greater, 0)?;
    let on_time = flights.column("arr_delay")?.compare(Test::AtMost, 0)?;
    flights.select(&["dest", "dep_delay"])?.filter(&left_late.and(&on_time)?)
}
