//! A small dataframe library in the manner of cuDF, whose columns live on a device in Arrow's layout.
//!
//! An operation brings back at most a count, to size its result. Only [`Frame::to_arrow`] and
//! printing fetch rows.

#![warn(missing_docs)]

mod column;
mod frame;
mod mask;

pub use column::{Column, Kind, MOST_ROWS, Value};
pub use frame::{Frame, Join, Order, arrow_bytes, cell};
pub use mask::{Mask, Test};
// Tables come and go in the types of the first, and a cell is a value of the second.
pub use {arrow_array, serde_json};

use anyhow::{Result, ensure};
use gpu::Stream;
use ops::each;

fn check_same_device(a: &Stream, b: &Stream) -> Result<()> {
    let (left, right) = (a.device().id(), b.device().id());
    ensure!(a.device() == b.device(), "one column is on {left}, and the other on {right}");
    Ok(())
}

/// The flights that left New York in 2013, as a gzipped CSV file; `data/README.md` has the credit.
pub const FLIGHTS: &[u8] = include_bytes!("../../../data/flights/flights.csv.gz");
/// The airlines' names, as a CSV file.
pub const AIRLINES: &[u8] = include_bytes!("../../../data/flights/airlines.csv");
