//! Attention's inputs, its output on the CPU, and what it may read.

use anyhow::Result;
use course::grouped;
use gpu::Counters;
use judge::technique::blame;
use judge::{Seen, random};

/// How far an output may be from the CPU's. The values are between −1 and 1, and an `f32` holds the
/// largest scores to about four decimal places.
pub const MARGIN: f64 = 4e-3;

/// Random queries, but for their first numbers. With [`keys`], those give three queries in a row
/// scores that are small; that are too large for `exp`, and rise; and that are too low for it.
pub fn queries(count: usize, size: usize) -> Vec<f32> {
    let mut numbers = random(1, count * size, -2.0..2.0);
    for (query, sign) in numbers.chunks_mut(size).zip([0.0, 1.0, -1.0].into_iter().cycle()) {
        query[0] = sign * (size as f32).sqrt();
    }
    numbers
}

/// Random keys, whose first numbers rise from 750.
pub fn keys(count: usize, size: usize) -> Vec<f32> {
    let mut numbers = random(2, count * size, -2.0..2.0);
    for (i, key) in numbers.chunks_mut(size).enumerate() {
        key[0] = 750.0 + (i as f32 / 4.0).min(150.0 * i as f32 / count as f32);
    }
    numbers
}

pub fn values(count: usize, size: usize) -> Vec<f32> {
    random(3, count * size, -1.0..1.0)
}

pub fn row(numbers: &[f32], row: usize, size: usize) -> &[f32] {
    &numbers[row * size..][..size]
}

pub fn score(query: &[f32], key: &[f32]) -> f64 {
    let dot: f64 = query.iter().zip(key).map(|(a, b)| f64::from(*a) * f64::from(*b)).sum();
    dot / (query.len() as f64).sqrt()
}

/// The logarithm of the sum of the scores' exponentials.
pub fn log_total(scores: &[f64]) -> f64 {
    let greatest = scores.iter().copied().fold(f64::MIN, f64::max);
    greatest + scores.iter().map(|score| (score - greatest).exp()).sum::<f64>().ln()
}

/// Those `rows` of the values, each times the softmax of its score, added up.
pub fn blend(scores: &[f64], v: &[f32], rows: &[usize], size: usize) -> Vec<f32> {
    let log_total = log_total(scores);
    let mut sums = vec![0.0; size];
    for (score, at) in scores.iter().zip(rows).filter(|(score, _)| score.is_finite()) {
        let probability = (score - log_total).exp();
        for (sum, value) in sums.iter_mut().zip(row(v, *at, size)) {
            *sum += probability * f64::from(*value);
        }
    }
    sums.into_iter().map(|sum| sum as f32).collect()
}

/// The output for a query that sees those `rows` of the keys and the values.
pub fn attend(query: &[f32], k: &[f32], v: &[f32], rows: impl Iterator<Item = usize>) -> Vec<f32> {
    let size = query.len();
    let rows: Vec<usize> = rows.collect();
    let scores: Vec<f64> = rows.iter().map(|at| score(query, row(k, *at, size))).collect();
    blend(&scores, v, &rows, size)
}

/// `GpuFloat::exp` reads a tiny table from global memory, which is no fault of an answer's. So this
/// leaves out the lines whose every load is of one sector.
pub fn streams_at_most(seen: &Seen, numbers: usize, advice: &str) -> Result<()> {
    let bytes = |line: &Counters| match line.global_load_sectors > line.global_load_requests {
        true => line.global_load_bytes,
        false => 0,
    };
    let lines = seen.outcomes.iter().flat_map(|outcome| &outcome.lines);
    let read: u64 = lines.map(|(_, line)| bytes(line)).sum();
    let enough = 4 * numbers as u64;
    if read <= enough {
        return Ok(());
    }
    let [read, enough] = [read, enough].map(grouped);
    let fault = format!("it has {read} bytes read from global memory, and {enough} are enough");
    Err(blame(fault, seen.costliest(bytes), advice))
}
