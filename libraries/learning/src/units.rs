//! Giving a column of `i64` or `f64` an origin and a unit in which `f32` can tell its values apart.
//!
//! An `f32` has 24 bits, so near 1,700,000,000 it counts in steps of 128. What such values differ by
//! has to be worked out here, on the host, while they are still exact.

use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use dataframes::cell;
use std::sync::Arc;

/// Values are close if they span less than this share of their size.
const CLOSE: f64 = 1.0 / 256.0;
/// Floats that span no more than this share of their size differ only as 0.1 + 0.2 does from 0.3.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// A column whose largest value lies between these keeps its unit.
const SMALLEST: f64 = 1e-15;
const LARGEST: f64 = 1e15;
/// How many steps an `f32` has between 0 and a column's largest value, if all are as coarse as the last.
const STEPS: f64 = (1 << f32::MANTISSA_DIGITS) as f64;
/// About how many rows are looked at, to see whether values crowd together.
const SAMPLE: usize = 10_000;

/// The table with every column but `label` made fit for `f32`, and notes for its owner.
pub(crate) fn fit_to_f32(
    table: &RecordBatch,
    label: &str,
    place: impl Fn(usize) -> String,
) -> Result<(RecordBatch, Vec<String>)> {
    let mut columns = Vec::new();
    let mut notes = Vec::new();
    let mut constant = Vec::new();
    for (field, column) in table.schema_ref().fields().iter().zip(table.columns()) {
        let name = field.name();
        let feature = if name == label { None } else { Feature::new(name, column) };
        let fitted = match feature {
            None => column.clone(),
            Some(feature) if feature.is_constant() => {
                constant.push(format!("`{name}`"));
                // Whatever is not finite stays, to be refused.
                let zero = |x: f64| if x.is_finite() { 0.0 } else { x };
                Arc::new(feature.values.unary::<_, Float64Type>(zero))
            }
            Some(feature) => Arc::new(feature.fit(&place, &mut notes)?),
        };
        columns.push((name, fitted, true));
    }
    if !constant.is_empty() {
        let names = constant.join(", ");
        notes.push(format!("nothing can be learnt from what is the same in every row: {names}"));
    }
    Ok((RecordBatch::try_from_iter_with_nullable(columns)?, notes))
}

struct Feature<'t> {
    name: &'t str,
    column: &'t ArrayRef,
    /// The column, rounded to `f64` if need be.
    values: Float64Array,
    /// The row that has the least value.
    least_row: usize,
    /// Each value less the least. Whole numbers are rounded only after the subtraction.
    gaps: Float64Array,
}

impl<'t> Feature<'t> {
    /// `None` if the column has no finite number.
    fn new(name: &'t str, column: &'t ArrayRef) -> Option<Self> {
        if let Some(wholes) = column.as_primitive_opt::<Int64Type>() {
            let least = wholes.iter().flatten().min()?;
            let least_row = wholes.iter().position(|x| x == Some(least))?;
            let values = wholes.unary(|x| x as f64);
            let gaps = wholes.unary(|x| x.abs_diff(least) as f64);
            return Some(Self { name, column, values, least_row, gaps });
        }
        let values = column.as_primitive_opt::<Float64Type>()?.clone();
        let least = finite(&values).reduce(f64::min)?;
        let least_row = values.iter().position(|x| x == Some(least))?;
        // A gap that overflows must still count as a wide one.
        let gaps = values.unary(|x| if x.is_finite() { (x - least).min(f64::MAX) } else { x });
        Some(Self { name, column, values, least_row, gaps })
    }

    fn is_constant(&self) -> bool {
        let rounding = if self.column.data_type().is_integer() { 0.0 } else { ROUNDING };
        largest(&self.gaps) <= rounding * largest(&self.values)
    }

    /// Whether the values are close, and rounding would move them.
    fn needs_an_origin(&self) -> bool {
        let size = largest(&self.values);
        let is_close = largest(&self.gaps) < CLOSE * size;
        let is_exact = size <= STEPS && finite(&self.values).all(|x| f64::from(x as f32) == x);
        is_close && !is_exact
    }

    fn fit(
        &self,
        place: impl Fn(usize) -> String,
        notes: &mut Vec<String>,
    ) -> Result<Float64Array> {
        let name = self.name;
        let mut numbers = &self.values;
        if self.needs_an_origin() {
            numbers = &self.gaps;
            let least = cell(self.column, self.least_row);
            notes.push(format!(
                "the values of `{name}` are close for their size, so they are counted from {least}"
            ));
        }
        let size = largest(numbers);
        if let Some(Stray { row, distance }) = find_stray(numbers, size) {
            let stray = format!("`{name}` is {} on {}", cell(self.column, row), place(row));
            ensure!(
                size <= LARGEST || distance <= LARGEST,
                "{stray}, and a feature must lie within ±1e15 of its usual values"
            );
            notes.push(format!(
                "{stray}, so far from its usual values that many of those will look alike; if it \
                 stands for a missing value, remove the row"
            ));
        }
        if (SMALLEST..=LARGEST).contains(&size) {
            return Ok(numbers.clone());
        }
        let how = if size < SMALLEST { "tiny" } else { "huge" };
        notes.push(format!("the values of `{name}` are {how}, so they are divided by {size:.2e}"));
        Ok(numbers.unary(|x| x / size))
    }
}

/// The value that lies furthest from its column's median.
struct Stray {
    row: usize,
    distance: f64,
}

/// There is one if, beside a value of that `size`, half of the different values merge with others.
/// No origin or unit mends that.
fn find_stray(numbers: &Float64Array, size: f64) -> Option<Stray> {
    let mut sample: Vec<f64> = finite(numbers).step_by(numbers.len().div_ceil(SAMPLE)).collect();
    sample.sort_by(f64::total_cmp);
    let median = sample[sample.len() / 2];
    sample.dedup();
    let different = sample.len();
    sample.dedup_by_key(|x| (*x / size * STEPS).round());
    if 2 * sample.len() > different {
        return None;
    }
    let mut stray = Stray { row: 0, distance: 0.0 };
    for (row, number) in numbers.iter().enumerate() {
        let Some(number) = number.filter(|x| x.is_finite()) else { continue };
        let distance = (number - median).abs();
        if distance > stray.distance {
            stray = Stray { row, distance };
        }
    }
    Some(stray)
}

fn finite(numbers: &Float64Array) -> impl Iterator<Item = f64> {
    numbers.iter().flatten().filter(|x| x.is_finite())
}

/// How far from 0 the furthest finite number is.
fn largest(numbers: &Float64Array) -> f64 {
    finite(numbers).map(f64::abs).fold(0.0, f64::max)
}
