//! A group-by finds its groups with a hash table, so it gains nothing from sorted rows. Sorting n rows
//! takes a launch for each doubling of n, and then fetches every column. Grouping first leaves only a
//! few rows to sort. Shrink the table as early as you can.

use anyhow::Result;
use dataframes::{Frame, Order};

pub fn group(flights: &Frame) -> Result<Frame> {
    flights.group_mean("origin", "dep_delay")?.sort_by("origin", Order::Ascending)
}
