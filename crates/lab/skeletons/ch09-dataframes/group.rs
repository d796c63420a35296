//! The table has the columns `carrier`, `origin` and `dest`, which are text, and `dep_delay` and
//! `arr_delay`, which are minutes and may be null.
//!
//! For each `origin`, find the count and the mean of `dep_delay`, in the order of the origins' names.
//!
//! As given, the code is right, and does far too much: it sorts every row before it groups them. Sort
//! as few rows as you can.
//!
//! EWR with 10 and 20, and JFK with 5 and null, give (EWR, 2, 15.0) and (JFK, 1, 5.0).

use anyhow::Result;
use dataframes::{Frame, Order};

/// Gives the count and the mean of each origin's `dep_delay`, in the order of the origins' names.
pub fn group(flights: &Frame) -> Result<Frame> {
    // TODO: is the first sort needed?
    let sorted = flights.sort_by("origin", Order::Ascending)?;
    let origins = sorted.group_mean("origin", "dep_delay")?;
    origins.sort_by("origin", Order::Ascending)
}
