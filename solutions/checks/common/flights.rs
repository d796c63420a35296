//! A table of made-up flights, and comparing tables.

use super::columns::delays;
use anyhow::{Result, ensure};
use dataframes::arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use dataframes::serde_json::Value;
use dataframes::{Frame, cell};
use gpu::{Device, Log};
use judge::{Seen, Trial, random_whole};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const AIRPORTS: [&str; 3] = ["JFK", "EWR", "LGA"];
pub const AIRLINES: [(&str, &str); 6] = [
    ("AA", "American"),
    ("B6", "JetBlue"),
    ("DL", "Delta"),
    ("UA", "United"),
    ("VX", "Virgin"),
    ("OO", "SkyWest"),
];

pub struct Flight {
    pub carrier: usize,
    pub origin: &'static str,
    pub dest: &'static str,
    pub left: Option<i32>,
    pub landed: Option<i32>,
}

/// The last airline flies seldom, and is always early.
pub fn flights(device: &Device, len: usize) -> Result<(Vec<Flight>, Frame)> {
    let (codes, left, landed) = (random_whole(3, len, 0..909), delays(1, len), delays(2, len));
    let flight = |i: usize| {
        let (carrier, route) = (codes[i] as usize / 180, codes[i] as usize % 9);
        let landed = if carrier == 5 { Some(-60) } else { landed[i] };
        Flight {
            carrier,
            origin: AIRPORTS[route % 3],
            dest: ["SFO", "BOS", "MIA"][route / 3],
            left: left[i],
            landed,
        }
    };
    let all: Vec<Flight> = (0..len).map(flight).collect();
    let text = |field: fn(&Flight) -> &str| {
        Arc::new(StringArray::from_iter_values(all.iter().map(field))) as ArrayRef
    };
    let minutes = |field: fn(&Flight) -> Option<i32>| {
        Arc::new(all.iter().map(|one| field(one).map(i64::from)).collect::<Int64Array>())
            as ArrayRef
    };
    let table = RecordBatch::try_from_iter([
        ("carrier", text(|one| AIRLINES[one.carrier].0)),
        ("origin", text(|one| one.origin)),
        ("dest", text(|one| one.dest)),
        ("dep_delay", minutes(|one| one.left)),
        ("arr_delay", minutes(|one| one.landed)),
    ])?;
    Ok((all, Frame::from_arrow(device, &table)?))
}

/// Checks an answer's rows, and that only counts came to the host; then `technique` sees the log.
pub fn expect_rows(
    (trial, len): (&Trial, usize),
    work: impl FnMut() -> Result<Frame>,
    expected: Vec<Value>,
    technique: impl FnOnce(&Log) -> Result<()>,
) -> Result<()> {
    let right = |found: Frame, _: &Seen| {
        let found = found.to_arrow()?;
        let row =
            |row: usize| found.columns().iter().map(|array| cell(array, row)).collect::<Value>();
        for (at, expected) in expected.iter().enumerate().take(found.num_rows()) {
            ensure!(*expected == row(at), "row {at} should be {expected}, but is {}", row(at));
        }
        ensure!(
            expected.len() == found.num_rows(),
            "there should be {} rows, but there are {}",
            expected.len(),
            found.num_rows()
        );
        Ok(())
    };
    trial.case(&format!("{len} flight(s)"), work, right, |seen| {
        ensure!(seen.downloads().iter().all(|bytes| *bytes <= 8), "rows were copied to the host");
        technique(seen)
    })
}

/// `kernel` must never need more than one block.
pub fn only_on_few_rows(log: &Log, kernel: &str, doing: &str) -> Result<()> {
    let is_large =
        log.launches().iter().any(|(name, config)| *name == kernel && config.grid_dim.x > 1);
    ensure!(!is_large, "it {doing} many rows (in `{kernel}`), where a few would do");
    Ok(())
}

/// Each key, with the count and the mean of its values.
pub fn means<K: Ord>(pairs: impl Iterator<Item = (K, Option<i32>)>) -> Vec<(K, i32, Option<f64>)> {
    let mut sums = BTreeMap::<K, (i32, i32)>::new();
    for (key, value) in pairs {
        let (count, sum) = sums.entry(key).or_default();
        (*count, *sum) = (*count + i32::from(value.is_some()), *sum + value.unwrap_or(0));
    }
    sums.into_iter()
        .map(|(key, (count, sum))| {
            (key, count, (count > 0).then(|| f64::from(sum) / f64::from(count)))
        })
        .collect()
}
