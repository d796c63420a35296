//! The dataframe library, on a table of an `i64` key and an `f64` value that is already on the device.

use super::draw::{Kind, any, long};
use super::lists::{SPREADS, key};
use super::{Operation, Run, expect, made, places_where, uniform};
use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch};
use dataframes::{Frame, Join, Order, Test};
use rayon::prelude::*;
use std::sync::Arc;

const ROWS: &[Kind] = &[Kind { name: "rows", sides: &[long(1000, 60_000_000)] }];

pub const ALL: &[Operation] = &[
    Operation {
        name: "filter",
        kinds: ROWS,
        variants: &["1% kept", "50% kept", "99% kept"],
        draws: 8,
        run: filter,
    },
    Operation { name: "group-by", kinds: ROWS, variants: SPREADS, draws: 8, run: group_by },
    Operation {
        name: "table sort",
        kinds: ROWS,
        variants: &["by value", "few keys", "many keys", "skewed keys"],
        draws: 6,
        run: sort,
    },
    Operation { name: "join", kinds: ROWS, variants: SPREADS, draws: 8, run: join },
    Operation {
        name: "rolling mean",
        kinds: &[Kind { name: "rows and window", sides: &[long(1000, 30_000_000), any(2, 100)] }],
        variants: &[""],
        draws: 24,
        run: rolling,
    },
];

/// Keys are this far apart, so that they are no ready-made indices.
const KEY_STEP: i64 = 1_000_003;

/// The table on the host, with what it takes to check an answer.
pub struct Table {
    pub batch: RecordBatch,
    /// Each row's key, before it was multiplied by `KEY_STEP`.
    numbers: Vec<usize>,
    /// Those are all below this.
    many: usize,
}

fn value(row: usize) -> f64 {
    f64::from(uniform(2, row)) + f64::from(uniform(3, row)) / f64::from(1 << 24)
}

fn batch(keys: Vec<i64>, (name, values): (&str, Vec<f64>)) -> Result<RecordBatch> {
    let columns: [(_, ArrayRef); 2] =
        [("key", Arc::new(Int64Array::from(keys))), (name, Arc::new(Float64Array::from(values)))];
    Ok(RecordBatch::try_from_iter(columns)?)
}

/// A column of numbers. The whole ones here are small enough for an `f64` to hold exactly.
fn numbers(frame: &Frame, name: &str) -> Result<Vec<f64>> {
    let column = frame.column(name)?.to_arrow()?;
    Ok(match column.as_primitive_opt::<Int64Type>() {
        Some(ints) => made(ints.len(), |row| ints.value(row) as f64),
        None => column.as_primitive::<Float64Type>().values().to_vec(),
    })
}

impl Table {
    pub fn new(rows: usize, spread: &str) -> Result<Self> {
        let many = rows.div_ceil(4);
        let numbers = made(rows, |row| key(spread, many, row));
        let keys = made(rows, |row| numbers[row] as i64 * KEY_STEP);
        Ok(Self { batch: batch(keys, ("value", made(rows, value)))?, numbers, many })
    }

    /// That `found` holds these of its rows, in this order.
    fn expect_rows(&self, found: &Frame, rows: &[usize]) -> Result<()> {
        let key = |i: usize| (self.numbers[rows[i]] as i64 * KEY_STEP) as f64;
        expect(&numbers(found, "key")?, (rows.len(), 0.0), key)?;
        expect(&numbers(found, "value")?, (rows.len(), 0.0), |i| value(rows[i]))
    }

    /// That `found` holds the groups of the rows whose value is above `limit`.
    pub fn expect_groups(&self, found: &Frame, limit: f64) -> Result<()> {
        let mut groups = vec![(0.0, 0.0); self.many];
        let values = self.batch.column(1).as_primitive::<Float64Type>().values();
        for (number, value) in self.numbers.iter().zip(values).filter(|(_, value)| **value > limit)
        {
            groups[*number].0 += 1.0;
            groups[*number].1 += value;
        }
        let filled: Vec<usize> = (0..self.many).filter(|number| groups[*number].0 > 0.0).collect();
        let (found, len) = (found.sort_by("key", Order::Ascending)?, filled.len());
        expect(&numbers(&found, "key")?, (len, 0.0), |i| (filled[i] as i64 * KEY_STEP) as f64)?;
        expect(&numbers(&found, "count")?, (len, 0.0), |i| groups[filled[i]].0)?;
        expect(&numbers(&found, "mean")?, (len, 1e-10), |i| {
            groups[filled[i]].1 / groups[filled[i]].0
        })
    }
}

impl Run<'_> {
    fn table(&self) -> Result<(Table, Frame)> {
        let variant = self.case.variant.as_str();
        let spread = if SPREADS.contains(&variant) { variant } else { SPREADS[1] };
        let table = Table::new(self.case.sides[0], spread)?;
        let frame = Frame::from_arrow(self.stream.device(), &table.batch)?;
        Ok((table, frame))
    }
}

pub fn above(frame: &Frame, limit: f64) -> Result<Frame> {
    frame.filter(&frame.column("value")?.compare(Test::Greater, limit)?)
}

fn filter(run: &Run) -> Result<f64> {
    let (table, frame) = run.table()?;
    let limit = 1.0 - run.case.variant.trim_end_matches("% kept").parse::<f64>()? / 100.0;
    let kept: Vec<usize> = places_where(frame.rows(), &|row| value(row) > limit);
    run.check_and_time((), |()| above(&frame, limit), |(), found| table.expect_rows(&found, &kept))
}

fn group_by(run: &Run) -> Result<f64> {
    let (table, frame) = run.table()?;
    run.check_and_time(
        (),
        |()| frame.group_mean("key", "value"),
        |(), found| table.expect_groups(&found, -1.0),
    )
}

fn sort(run: &Run) -> Result<f64> {
    let (table, frame) = run.table()?;
    let column = if run.case.variant == "by value" { "value" } else { "key" };
    let rank = |row| if column == "key" { table.numbers[row] as u64 } else { value(row).to_bits() };
    let mut ranked = made(frame.rows(), |row| (rank(row), row));
    ranked.par_sort_unstable();
    let rows = made(ranked.len(), |i| ranked[i].1);
    run.check_and_time(
        (),
        |()| frame.sort_by(column, Order::Ascending),
        |(), found| table.expect_rows(&found, &rows),
    )
}

/// With a second table that has each even-numbered key once, in falling order, and a weight for it.
fn join(run: &Run) -> Result<f64> {
    let (table, frame) = run.table()?;
    let keys = if run.case.variant == SPREADS[0] { table.many.min(10) } else { table.many };
    let evens: Vec<usize> = (0..keys).step_by(2).rev().collect();
    let their_keys = evens.iter().map(|number| *number as i64 * KEY_STEP).collect();
    let weights = ("weight", evens.iter().map(|number| value(*number)).collect());
    let other = Frame::from_arrow(run.stream.device(), &batch(their_keys, weights)?)?;
    let has_match = |row: usize| table.numbers[row].is_multiple_of(2);
    let rows: Vec<usize> = places_where(frame.rows(), &has_match);
    run.check_and_time(
        (),
        |()| frame.join(&other, "key", Join::Inner),
        |(), found| {
            table.expect_rows(&found, &rows)?;
            expect(&numbers(&found, "weight")?, (rows.len(), 0.0), |i| {
                value(table.numbers[rows[i]])
            })
        },
    )
}

fn rolling(run: &Run) -> Result<f64> {
    let ((table, frame), [rows, window]) = (run.table()?, run.sides());
    let values = table.batch.column(1).as_primitive::<Float64Type>().values();
    let column = frame.column("value")?;
    run.check_and_time(
        (),
        |()| column.rolling_mean(window as u32),
        |(), found| {
            let (found, unfilled) = (found.to_arrow()?, (window - 1).min(rows));
            ensure!(found.null_count() == unfilled, "{} rows are null", found.null_count());
            let means = &found.as_primitive::<Float64Type>().values()[unfilled..];
            expect(means, (rows - unfilled, 1e-12), |i| {
                values[i..i + window].iter().sum::<f64>() / window as f64
            })
        },
    )
}
