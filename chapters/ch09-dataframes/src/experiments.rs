//! A filter and a group-by over many rows.

use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch};
use course::experiment::{Experiment, Trial};
use course::recorded::Work;
use course::{grouped, host_vec, relative_error};
use dataframes::{Frame, Order, Test};
use ops::uniform;
use std::sync::Arc;

pub const QUERY: Experiment = Experiment {
    name: "query",
    sizes: (40_000, 100_000_000),
    bytes: |rows| 64 * rows,
    columns: &[],
    run: query,
};
pub const ALL: [Experiment; 1] = [QUERY];

// ANCHOR: query
fn mean_of_the_larger(table: &Frame) -> Result<Frame> {
    let is_large = table.column("value")?.compare(Test::Greater, 0.5)?;
    let larger = table.filter(&is_large)?;
    larger.group_mean("key", "value")
}
// ANCHOR_END: query

fn query(trial: &mut Trial, most: usize) -> Result<()> {
    let (device, many) = (trial.stream.device().clone(), (most / 50).max(1));
    let mut peak = 0.0f64;
    for (keys, rows) in
        [100, many].into_iter().flat_map(|keys| [(keys, most.div_ceil(10)), (keys, most)])
    {
        let key = host_vec(rows, |i| (f64::from(uniform(1, i as u64)) * keys as f64) as i64)?;
        let value = host_vec(rows, |i| f64::from(uniform(2, i as u64)))?;
        let mut expected = vec![(0, 0.0); keys];
        for (key, value) in key.iter().zip(&value).filter(|(_, value)| **value > 0.5) {
            let (count, sum) = &mut expected[*key as usize];
            (*count, *sum) = (*count + 1, *sum + value);
        }
        let columns: [(_, ArrayRef); 2] = [
            ("key", Arc::new(Int64Array::from(key))),
            ("value", Arc::new(Float64Array::from(value))),
        ];
        let on_host = RecordBatch::try_from_iter(columns)?;

        let mut enter = |name: String, make: &dyn Fn() -> Result<Frame>| {
            let run = |result: &mut Option<Frame>| {
                *result = None;
                make().map(|groups| *result = Some(groups))
            };
            trial.contender((&name, Work::Bytes(16 * rows)), &mut None, run, |result| {
                result.iter().try_for_each(|groups| check(groups, &expected))
            })
        };
        let (name, before) =
            (format!("{}-rows,-{}-keys", short(rows), short(keys)), device.allocated());
        let table = Frame::from_arrow(&device, &on_host)?;
        device.reset_peak();
        enter(name, &|| mean_of_the_larger(&table))?;
        peak = peak.max((device.peak_allocated() - before) as f64 / table.num_bytes() as f64);
        if (keys, rows) == (100, most) {
            drop(table);
            enter("the-same,-with-the-upload".into(), &|| {
                mean_of_the_larger(&Frame::from_arrow(&device, &on_host)?)
            })?;
        }
    }
    let memory = if trial.is_timed() {
        format!("; memory peaked at {peak:.1} times the table")
    } else {
        String::new()
    };
    trial.describe(format!(
        "made-up rows of a key and a value, up to {}{memory}",
        grouped(most as u64)
    ));
    Ok(())
}

fn short(number: usize) -> String {
    if number.is_multiple_of(1_000_000) {
        format!("{}M", number / 1_000_000)
    } else {
        grouped(number as u64)
    }
}

fn check(groups: &Frame, expected: &[(i64, f64)]) -> Result<()> {
    let groups = groups.sort_by("key", Order::Ascending)?.to_arrow()?;
    let [keys, counts] = [0, 1].map(|at| groups.column(at).as_primitive::<Int64Type>().values());
    let means = groups.column(2).as_primitive::<Float64Type>().values();
    let expected: Vec<_> = (0..).zip(expected).filter(|(_, (count, _))| *count > 0).collect();
    ensure!(
        expected.len() == keys.len(),
        "there are {} groups, not {}",
        keys.len(),
        expected.len()
    );
    for (at, (key, (count, sum))) in expected.into_iter().enumerate() {
        let is_near = relative_error(sum / *count as f64, means[at]) < 1e-12;
        ensure!((keys[at], counts[at]) == (key, *count) && is_near, "group {key} is wrong");
    }
    Ok(())
}
