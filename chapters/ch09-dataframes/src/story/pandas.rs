//! Comparing an answer with the one that pandas gave: `data/flights/pandas.json`.

use anyhow::{Context, Result, ensure};
use course::{grouped, relative_error};
use dataframes::{Frame, cell};
use serde_json::Value;

pub fn check(name: &str, answer: &Frame) -> Result<()> {
    let table = answer.to_arrow()?;
    let row = |row: usize| table.columns().iter().map(|array| cell(array, row)).collect();
    check_rows(name, &(0..table.num_rows()).map(row).collect::<Vec<_>>())
}

pub fn check_rows(name: &str, found: &[Vec<Value>]) -> Result<()> {
    let all: Value = serde_json::from_str(include_str!("../../../../data/flights/pandas.json"))?;
    let expected: Vec<Vec<Value>> =
        serde_json::from_value(all[name].clone()).context(name.to_owned())?;
    let is_same = |(a, b): (&Value, &Value)| {
        a.as_f64().zip(b.as_f64()).map_or(a == b, |(a, b)| relative_error(a, b) < 1e-12)
    };
    ensure!(
        expected.len() == found.len(),
        "there are {} rows, and pandas has {}",
        found.len(),
        expected.len()
    );
    for (theirs, ours) in expected.iter().zip(found) {
        ensure!(
            theirs.len() == ours.len() && theirs.iter().zip(ours).all(is_same),
            "{ours:?}, but pandas has {theirs:?}"
        );
    }
    println!(
        "ok: all {} cells match pandas'",
        grouped(found.iter().map(Vec::len).sum::<usize>() as u64)
    );
    Ok(())
}
