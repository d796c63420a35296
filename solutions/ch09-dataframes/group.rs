//! A group-by finds its groups with a hash table, so it gains nothing from sorted rows. Sorting n rows
//! takes a launch for each doubling of n, and then fetches every column. Grouping first leaves only a
//! few rows to sort. Shrink the table as early as you can.

use anyhow::Result;
use dataframes::{Frame, Order};

/// Gives the count and the mean of each origin's `dep_delay`, in the order of the origins' names.
pub fn group(flights: &Frame) -> Result<Frame> {
    let origins = flights.group_mean("origin", "dep_delay")?;
    origins.sort_by("origin", Order::Ascending)
}
