#[path = "common/columns.rs"]
mod columns;
#[path = "common/flights.rs"]
mod flights;

use anyhow::Result;
use dataframes::Frame;
use dataframes::serde_json::json;
use flights::{expect_rows, flights, means, only_on_few_rows};
use gpu::Device;

pub fn check(device: &Device, answer: fn(&Frame) -> Result<Frame>) -> Result<()> {
    for len in [33, 1, 1009, 0] {
        let (all, table) = flights(device, len)?;
        let expected = means(all.iter().map(|one| (one.origin, one.left)))
            .iter()
            .map(|row| json!(row))
            .collect();
        expect_rows(
            (device, len),
            || answer(&table),
            expected,
            |log| only_on_few_rows(log, "merge", "sorts"),
        )?;
    }
    Ok(())
}
