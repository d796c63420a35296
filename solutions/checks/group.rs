#[path = "common/columns.rs"]
mod columns;
#[path = "common/flights.rs"]
mod flights;

use anyhow::Result;
use dataframes::Frame;
use dataframes::serde_json::json;
use flights::{expect_rows, flights, means, only_on_few_rows};
use judge::Trial;

pub fn check(trial: &Trial, answer: fn(&Frame) -> Result<Frame>) -> Result<()> {
    for len in trial.sizes([33, 1, 1009, 0], 1 << 20) {
        let (all, table) = flights(trial, len)?;
        let expected = means(all.iter().map(|one| (one.origin, one.left)))
            .iter()
            .map(|row| json!(row))
            .collect();
        expect_rows(
            (trial, len),
            || answer(&table),
            expected,
            |log| only_on_few_rows(log, "merge", "sorts"),
        )?;
    }
    Ok(())
}
