//! The table has the columns `carrier`, `origin` and `dest`, which are text, and `dep_delay` and
//! `arr_delay`, which are minutes and may be null.
//!
//! Which flights left late and still arrived on time, that is with an `arr_delay` of 0 or less? Return
//! only their `dest` and `dep_delay`, in the table's order. Copy the rows of no other column.
//!
//! Of flights with delays of (5, −2), (5, 3), (0, −9) and (7, null), only the first is kept.

use anyhow::Result;
use dataframes::{Frame, Test};

/// Gives the `dest` and `dep_delay` of the flights that left late and arrived on time.
pub fn filter(flights: &Frame) -> Result<Frame> {
    // TODO: make a mask from two tests, and filter with it.
    flights.select(&["dest", "dep_delay"])
}
