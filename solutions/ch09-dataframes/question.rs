//! Each step makes the table smaller before the next, and the names are joined on last, to three rows.
//! Joining first would copy an airline's name to every one of its flights. The host hears only how
//! long each result is, which it needs in order to allocate it.

use anyhow::Result;
use dataframes::{Frame, Join, Order, Test};

pub fn question(flights: &Frame, airlines: &Frame, origin: &str) -> Result<Frame> {
    let from_there = flights.filter(&flights.column("origin")?.compare(Test::Equal, origin)?)?;
    let carriers = from_there.group_mean("carrier", "arr_delay")?;
    let common = carriers.filter(&carriers.column("count")?.compare(Test::AtLeast, 20)?)?;
    let best = common.sort_by("mean", Order::Ascending)?.head(3)?;
    best.join(airlines, "carrier", Join::Inner)?.select(&["name", "count", "mean"])
}
