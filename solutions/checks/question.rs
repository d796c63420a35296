#[path = "common/columns.rs"]
mod columns;
#[path = "common/flights.rs"]
mod flights;

use anyhow::Result;
use dataframes::Frame;
use dataframes::arrow_array::{ArrayRef, RecordBatch, StringArray};
use dataframes::serde_json::json;
use flights::{AIRLINES, Flight, expect_rows, flights, means, only_on_few_rows};
use judge::Trial;
use std::sync::Arc;

pub fn check(trial: &Trial, answer: fn(&Frame, &Frame, &str) -> Result<Frame>) -> Result<()> {
    let [codes, names] = [AIRLINES.map(|one| one.0), AIRLINES.map(|one| one.1)]
        .map(|all| Arc::new(StringArray::from_iter_values(all)) as ArrayRef);
    let airlines = Frame::from_arrow(
        trial,
        &RecordBatch::try_from_iter([("carrier", codes), ("name", names)])?,
    )?;
    let best_three = |all: &[Flight], origin: &str| {
        let from_there = all.iter().filter(|one| one.origin == origin);
        let mut best = means(from_there.map(|one| (AIRLINES[one.carrier].1, one.landed)));
        best.retain(|(_, count, _)| *count >= 20);
        best.sort_by(|a, b| a.2.unwrap_or(0.0).total_cmp(&b.2.unwrap_or(0.0)));
        best.truncate(3);
        best
    };
    // A table in which one of the three has only just enough arrivals.
    let mut just_enough = 100;
    while best_three(&flights(trial, just_enough)?.0, "JFK").iter().all(|row| row.1 != 20) {
        just_enough += 10;
    }
    let small = [(2003, "JFK"), (1009, "LGA"), (33, "EWR"), (1009, "SFO"), (just_enough, "JFK")];
    for (len, origin) in trial.sizes(small, (1 << 20, "JFK")) {
        let (all, table) = flights(trial, len)?;
        let expected = best_three(&all, origin).iter().map(|row| json!(row)).collect();
        expect_rows(
            (trial, len),
            || answer(&table, &airlines, origin),
            expected,
            |log| only_on_few_rows(log, "find_matches", "joins"),
        )?;
    }
    Ok(())
}
