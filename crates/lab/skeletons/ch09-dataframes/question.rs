//! The table has the columns `carrier`, `origin` and `dest`, which are text, and `dep_delay` and
//! `arr_delay`, which are minutes and may be null. `airlines` has the columns `carrier` and `name`.
//!
//! Which airline should you take out of `origin`? Return the `name`, `count` and `mean` of the three
//! whose mean `arr_delay` from there is least, best first. Leave out those with fewer than 20 known
//! arrivals. Bring no rows to the host, and join only after you have grouped.
//!
//! One row of the answer might be ("Virgin America", 3564, 2.83).

use anyhow::Result;
use dataframes::{Frame, Join, Order, Test};

/// Gives the three airlines whose flights from `origin` arrive least late.
pub fn question(flights: &Frame, airlines: &Frame, origin: &str) -> Result<Frame> {
    // TODO: filter, group, filter, sort, cut short, and join.
    airlines.head(3)
}
