#[path = "common/columns.rs"]
mod columns;
#[path = "common/flights.rs"]
mod flights;

use anyhow::{Result, ensure};
use dataframes::Frame;
use dataframes::serde_json::json;
use flights::{expect_rows, flights};
use judge::Trial;

pub fn check(trial: &Trial, answer: fn(&Frame) -> Result<Frame>) -> Result<()> {
    for len in trial.sizes([33, 1, 1009, 0], 1 << 20) {
        let (all, table) = flights(trial, len)?;
        let kept = all
            .iter()
            .filter(|one| one.left > Some(0) && one.landed.is_some_and(|delay| delay <= 0));
        expect_rows(
            (trial, len),
            || answer(&table),
            kept.map(|one| json!([one.dest, one.left])).collect(),
            |log| {
                let is_fetch = |name: &str| matches!(name, "take_numbers" | "take_text");
                let fetched = log.launches().iter().filter(|(name, _)| is_fetch(name)).count();
                ensure!(fetched <= 2, "it copies rows of {fetched} columns, and 2 are wanted");
                Ok(())
            },
        )?;
    }
    Ok(())
}
