//! Each step makes the table smaller before the next, and the names are joined on last, to three rows.
//! Joining first would copy an airline's name to every one of its flights. The host hears only how
//! long each result is, which it needs in order to allocate it.

use anyhow::Result;
use dataframes::{Frame, Join, Order, Test};

/// Gives the three airlines whose flights from `origin` arrive least late.
pub fn question(flights: &Frame, airlines: &Frame, origin: &str) -> Result<Frame> {
    // Keep the flights from there, and make a row for each carrier.
    let is_from_there = flights.column("origin")?.compare(Test::Equal, origin)?;
    let from_there = flights.filter(&is_from_there)?;
    let carriers = from_there.group_mean("carrier", "arr_delay")?;

    // Of those with enough known arrivals, keep the best three.
    let is_common = carriers.column("count")?.compare(Test::AtLeast, 20)?;
    let common = carriers.filter(&is_common)?;
    let ranked = common.sort_by("mean", Order::Ascending)?;
    let best = ranked.head(3)?;

    // Only now look up their names.
    let named = best.join(airlines, "carrier", Join::Inner)?;
    named.select(&["name", "count", "mean"])
}
