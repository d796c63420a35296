//! Each operation on seeded random tables: against Arrow's own kernels where it has one.

use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array, RecordBatch, StringArray,
    UInt32Array,
};
use arrow_ord::cmp;
use arrow_ord::sort::{SortColumn, SortOptions, lexsort_to_indices};
use arrow_select::{filter::filter_record_batch, take::take};
use dataframes::{Frame, Join, Mask, Order, Test, cell};
use gpu::{Device, DeviceId};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use testing::{Suite, expect_text};

const KEYS: [&str; 3] = ["int", "float", "text"];
type Row = (Option<i64>, Option<f64>, Option<&'static str>, Option<i64>);

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    add(&mut suite);
    suite.run()
}

fn add(suite: &mut Suite) {
    suite.on_sim("a_preview_sets_text_left_and_numbers_right", preview);
    type Test = fn(&Frame, &RecordBatch) -> Result<()>;
    let tests: [(&str, Test); 5] = [
        ("filter", filters),
        ("sort", sorts),
        ("group", groups),
        ("join", joins),
        ("derived_columns", derived),
    ];
    for (name, test) in tests {
        suite.on_both(name, move |device| on_random_tables(device, test));
    }
    suite.on_both("more_rows_than_a_block_or_a_tile_holds", long_table);
    suite.on_both("more_keys_than_the_first_table_holds", many_keys);
    suite.on_sim("a_sort_makes_do_with_little_memory", |device| {
        let rows: Vec<Row> = (0..200).map(|row| (Some(199 - row), None, None, None)).collect();
        let frame = Frame::from_arrow(device, &batch(&rows)?)?.select(&["int"])?;
        device.set_budget(Some(device.allocated() + 14 * 200));
        same(
            &[Arc::new(Int64Array::from_iter_values(0..200))],
            frame.sort_by("int", Order::Ascending)?,
        )
    });
    suite.on_sim("mismatches_name_both_sides", refusals);
}

fn on_random_tables(device: &Device, test: fn(&Frame, &RecordBatch) -> Result<()>) -> Result<()> {
    use prop::{option::weighted, sample::select};
    let ints = select(&[i64::MIN, -3, 0, 1, 2, 5, (1 << 53) + 1, 1 << 53, i64::MAX][..]);
    let floats = select(&[f64::NEG_INFINITY, -1.5, 0.0, 0.25, 2.0, 1e300, f64::NAN][..]);
    let texts = select(&["", "a", "ab", "B", "Straße", "é", "ǆ", "東京", "ﬃ🦀"][..]);
    let row =
        (weighted(0.8, ints), weighted(0.8, floats), weighted(0.8, texts), weighted(0.9, -9..9i64));
    let rows = prop_oneof![
        prop::collection::vec(row.clone(), 0..3),
        prop::collection::vec(row.clone(), 31..35),
        prop::collection::vec(row, 250..300)
    ];
    let config =
        Config { cases: 24, failure_persistence: None, max_shrink_iters: 100, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(rows, 0..4usize), |(rows, skip)| {
        let run = || {
            // A slice, so that its bitmaps and offsets do not start at the start.
            let table = batch(&rows)?.slice(skip.min(rows.len()), rows.len().saturating_sub(skip));
            test(&Frame::from_arrow(device, &table)?, &table)
        };
        run().map_err(|error| TestCaseError::fail(format!("{error:#}")))
    });
    outcome.map_err(|error| anyhow::anyhow!("{error}"))
}

/// Long enough for the radix sort, for a second block of a mask, and for a join to put its keys in order.
fn long_table(device: &Device) -> Result<()> {
    let pick =
        |seed, row: usize, among: usize| (ops::uniform(seed, row as u64) * among as f32) as usize;
    let ints = [None, Some(i64::MAX), Some(i64::MIN), Some(-1), Some(0), Some(1 << 53), Some(7)];
    let floats = [None, Some(f64::NAN), Some(f64::INFINITY), Some(-1.5), Some(0.25), Some(2.0)];
    let row =
        |row| (ints[pick(1, row, 7)], floats[pick(2, row, 6)], Some("ab"), Some(row as i64 / 2));
    let table = batch(&(0..33_000).map(row).collect::<Vec<Row>>())?;
    let frame = Frame::from_arrow(device, &table)?;
    let short = table.slice(0, if device.is_simulator() { 500 } else { 33_000 });
    sorts(&Frame::from_arrow(device, &short)?, &short)?;

    let is_negative = cmp::lt(table.column(0), &Int64Array::new_scalar(0))?;
    let (rows, mask) = (frame.select(&["row"])?, frame.column("int")?.compare(Test::Less, 0)?);
    same(&filter_record_batch(&table, &is_negative)?.columns()[4..], rows.filter(&mask)?)?;

    // Each value is in two rows, and one is in none.
    let wanted = [Some(16_499), None, Some(-4), Some(3)].map(|value| (None, None, None, value));
    let wanted = Frame::from_arrow(device, &batch(&wanted)?)?.select(&["value"])?;
    let joined = wanted.join(&frame.select(&["value", "row"])?, "value", Join::Inner)?;
    same(&[Arc::new(Int64Array::from(vec![32_998, 32_999, 6, 7]))], joined.select(&["row"])?)
}

fn batch(rows: &[Row]) -> Result<RecordBatch> {
    let columns: [(_, ArrayRef); 5] = [
        ("int", Arc::new(rows.iter().map(|row| row.0).collect::<Int64Array>())),
        ("float", Arc::new(rows.iter().map(|row| row.1).collect::<Float64Array>())),
        ("text", Arc::new(rows.iter().map(|row| row.2).collect::<StringArray>())),
        ("value", Arc::new(rows.iter().map(|row| row.3).collect::<Int64Array>())),
        ("row", Arc::new(Int64Array::from_iter_values(0..rows.len() as i64))),
    ];
    Ok(RecordBatch::try_from_iter(columns)?)
}

fn cells(array: &dyn Array) -> Vec<Value> {
    (0..array.len()).map(|row| cell(array, row)).collect()
}

fn same(expected: &[ArrayRef], found: Frame) -> Result<()> {
    let [expected, found] = [expected, found.to_arrow()?.columns()]
        .map(|all| all.iter().map(|array| cells(array)).collect::<Vec<_>>());
    ensure!(expected == found, "{expected:?}\nbut {found:?}");
    Ok(())
}

fn taken(table: &RecordBatch, rows: &UInt32Array) -> Result<Vec<ArrayRef>> {
    Ok(table.columns().iter().map(|array| take(array, rows, None)).collect::<Result<_, _>>()?)
}

fn filters(frame: &Frame, table: &RecordBatch) -> Result<()> {
    let expect = |theirs: BooleanArray, ours: Mask| {
        ensure!(theirs.true_count() == ours.count()?);
        same(filter_record_batch(table, &theirs)?.columns(), frame.filter(&ours)?)
    };
    let (ints, floats, texts) =
        (table.column(0), table.column(1).as_primitive::<Float64Type>(), table.column(2));
    let [int, float, text] = [frame.column("int")?, frame.column("float")?, frame.column("text")?];
    let tests =
        [Test::Less, Test::AtMost, Test::Equal, Test::NotEqual, Test::AtLeast, Test::Greater];
    let theirs = [cmp::lt, cmp::lt_eq, cmp::eq, cmp::neq, cmp::gt_eq, cmp::gt];
    // Arrow orders NaN above every number; we follow IEEE, as pandas does.
    let ieee = [f64::lt, f64::le, f64::eq, f64::ne, f64::ge, f64::gt];
    for ((test, theirs), ieee) in tests.into_iter().zip(theirs).zip(ieee) {
        expect(theirs(ints, &Int64Array::new_scalar(1 << 53))?, int.compare(test, 1 << 53)?)?;
        expect(theirs(texts, &StringArray::new_scalar("ab"))?, text.compare(test, "ab")?)?;
        expect(BooleanArray::from_unary(floats, |x| ieee(&x, &2.0)), float.compare(test, 2)?)?;
    }
    let marked =
        |test: &dyn Fn(usize) -> bool| (0..table.num_rows()).map(|row| Some(test(row))).collect();
    let is_listed = |row| [json!("é"), json!("")].contains(&cell(texts, row));
    let listed = text.is_in(["é", "absent", "", "é"])?;
    expect(marked(&|row| is_listed(row) && ints.is_valid(row)), listed.and(&int.is_not_null()?)?)?;
    expect(marked(&|row| is_listed(row) || ints.is_null(row)), listed.or(&int.is_null()?)?)?;
    expect(marked(&|_| false), int.is_in([0i64; 0])?)
}

fn sorts(frame: &Frame, table: &RecordBatch) -> Result<()> {
    for (at, key) in KEYS.iter().enumerate() {
        for (order, descending) in [(Order::Ascending, false), (Order::Descending, true)] {
            let by = |values: ArrayRef, descending| SortColumn {
                values,
                options: Some(SortOptions { descending, nulls_first: false }),
            };
            // NaNs go after the numbers either way, and equal rows keep their order.
            let is_nan = table
                .column(1)
                .as_primitive::<Float64Type>()
                .iter()
                .map(|x| if at == 1 { x.map(f64::is_nan) } else { Some(false) });
            let columns = [
                by(Arc::new(is_nan.collect::<BooleanArray>()), false),
                by(table.column(at).clone(), descending),
                by(table.column(4).clone(), false),
            ];
            same(&taken(table, &lexsort_to_indices(&columns, None)?)?, frame.sort_by(key, order)?)?;
        }
    }
    Ok(())
}

fn groups(frame: &Frame, table: &RecordBatch) -> Result<()> {
    for (at, key) in KEYS.iter().enumerate() {
        let mut sums = BTreeMap::<String, (i64, i64)>::new();
        for (key, value) in
            cells(table.column(at)).iter().zip(table.column(3).as_primitive::<Int64Type>())
        {
            let (count, sum) = sums.entry(key.to_string()).or_default();
            (*count, *sum) = (*count + i64::from(value.is_some()), *sum + value.unwrap_or(0));
        }
        let expected = sums.into_iter().map(|(key, (count, sum))| {
            (key, json!([count, (count > 0).then(|| sum as f64 / count as f64)]))
        });
        let found = frame.group_mean(key, "value")?.to_arrow()?;
        let group = |row| {
            (
                cell(found.column(0), row).to_string(),
                json!([cell(found.column(1), row), cell(found.column(2), row)]),
            )
        };
        let mut found: Vec<_> = (0..found.num_rows()).map(group).collect();
        found.sort_by(|a, b| a.0.cmp(&b.0));
        ensure!(expected.eq(found.iter().cloned()), "by {key}: {found:?}");
    }
    Ok(())
}

fn joins(frame: &Frame, table: &RecordBatch) -> Result<()> {
    for (at, key) in KEYS.iter().enumerate() {
        let (keys, right) = (
            cells(table.column(at)),
            frame.head(7)?.select(&[key, "row"])?.rename("row", "other")?,
        );
        for join in [Join::Inner, Join::Left] {
            let mut pairs: Vec<(u32, Option<u32>)> = Vec::new();
            for (row, key) in (0..).zip(&keys) {
                let matches: Vec<_> = (0..)
                    .zip(&keys)
                    .take(7)
                    .filter(|(_, other)| *other == key && !key.is_null())
                    .collect();
                pairs.extend(matches.iter().map(|(other, _)| (row, Some(*other))));
                pairs.extend((matches.is_empty() && join == Join::Left).then_some((row, None)));
            }
            let mut expected = taken(table, &pairs.iter().map(|pair| pair.0).collect())?;
            expected.push(take(
                table.column(4),
                &pairs.iter().map(|pair| pair.1).collect::<UInt32Array>(),
                None,
            )?);
            same(&expected, frame.join(&right, key, join)?)?;
        }
    }
    Ok(())
}

fn derived(frame: &Frame, table: &RecordBatch) -> Result<()> {
    let expect =
        |theirs: ArrayRef, ours| same(&[theirs], frame.with_column("new", ours)?.select(&["new"])?);
    let upper = table.column(2).as_string::<i32>().iter().map(|text| text.map(str::to_uppercase));
    expect(Arc::new(upper.collect::<StringArray>()), frame.column("text")?.to_uppercase()?)?;

    let values: Vec<_> =
        table.column(3).as_primitive::<Int64Type>().iter().map(|x| x.map(|x| x as f64)).collect();
    let speeds = table
        .column(1)
        .as_primitive::<Float64Type>()
        .iter()
        .zip(&values)
        .map(|(a, b)| Some(a? / (*b)? * 60.0));
    let speed =
        unsafe { frame.column("float")?.zip(frame.column("value")?, kernels::formulas::speed)? };
    expect(Arc::new(speeds.collect::<Float64Array>()), speed)?;
    for window in [1, 3, 33] {
        let mean = |end: usize| {
            Some(
                values[end.checked_sub(window)?..end].iter().copied().sum::<Option<f64>>()?
                    / window as f64
                    + 0.0,
            )
        };
        expect(
            Arc::new((1..=values.len()).map(mean).collect::<Float64Array>()),
            frame.column("value")?.rolling_mean(window as u32)?,
        )?;
    }
    Ok(())
}

fn many_keys(device: &Device) -> Result<()> {
    let rows: Vec<Row> = (0..40_000).map(|i| (Some((i / 2) << 32), None, None, Some(i))).collect();
    let groups =
        Frame::from_arrow(device, &batch(&rows)?)?.group_mean("int", "value")?.to_arrow()?;
    let (keys, means) = (
        groups.column(0).as_primitive::<Int64Type>(),
        groups.column(2).as_primitive::<Float64Type>(),
    );
    ensure!(
        keys.len() == 20_000
            && keys
                .values()
                .iter()
                .zip(means.values())
                .all(|(key, mean)| *mean == (key >> 31) as f64 + 0.5)
    );
    Ok(())
}

fn refusals(device: &Device) -> Result<()> {
    let table = batch(&[(None, None, Some("a"), Some(1)); 3])?;
    let (frame, other) = (
        Frame::from_arrow(device, &table)?,
        Frame::from_arrow(&Device::open(DeviceId::Sim(1))?, &table)?,
    );
    let narrow =
        RecordBatch::try_from_iter([("x", Arc::new(Int32Array::from(vec![1])) as ArrayRef)])?;
    let large: ArrayRef = Arc::new(Int64Array::from(vec![0; 3_000_000]));
    let large = RecordBatch::try_from_iter((0..100).map(|name| (name.to_string(), large.clone())))?;
    let cases: [(Result<()>, &str); 9] = [
        (frame.select(&["txt"]).map(drop), "the columns are `int`, `float`, `text`"),
        (frame.rename("int", "text").map(drop), "two columns are called `text`"),
        (frame.group_mean("int", "text").map(drop), "`text` has no mean"),
        (
            frame.column("text")?.compare(Test::Less, 3).map(drop),
            "text cannot be compared with Int(3)",
        ),
        (
            frame.head(2)?.filter(&frame.column("int")?.is_null()?).map(drop),
            "has 2 rows, and the mask 3",
        ),
        (frame.join(&other, "int", Join::Inner).map(drop), "on sim:0, and the other on sim:1"),
        (
            frame.with_column("x", other.column("int")?.clone()).map(drop),
            "on sim:0, and the other on sim:1",
        ),
        (Frame::from_arrow(device, &narrow).map(drop), "it is of type Int32"),
        (
            Frame::from_arrow(device, &large).map(drop),
            "2.4 GB does not fit on sim:0, which has 2.1 GB free",
        ),
    ];
    cases.into_iter().try_for_each(|(result, words)| {
        expect_text(&result.err().map(|e| format!("{e:#}")).unwrap_or_default(), &[words])
    })
}

fn preview(device: &Device) -> Result<()> {
    let table = RecordBatch::try_from_iter([
        ("street", Arc::new(StringArray::from(vec!["5th Avenue", "9E"])) as ArrayRef),
        ("number", Arc::new(Int64Array::from(vec![7, 350]))),
    ])?;
    let shown = Frame::from_arrow(device, &table)?.preview(2)?;
    assert_eq!(
        shown.lines().skip(2).collect::<Vec<_>>(),
        ["5th Avenue       7", "9E             350"]
    );
    Ok(())
}
