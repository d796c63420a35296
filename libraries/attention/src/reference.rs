//! The same operations on the CPU, in `f64`, for one row at a time.

use crate::{Norm, Shape};

// ANCHOR: softmax
/// A row of scores as probabilities. If all are −∞, it gives zeros.
pub fn softmax(scores: &[f64]) -> Vec<f64> {
    let greatest = scores.iter().copied().fold(f64::MIN, f64::max);
    let weights: Vec<f64> = scores.iter().map(|score| (score - greatest).exp()).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| if total == 0.0 { 0.0 } else { weight / total }).collect()
}
// ANCHOR_END: softmax

// ANCHOR: normal
/// A row after its norm, and before any gain or bias.
pub fn normal(norm: Norm, row: &[f64], epsilon: f64) -> Vec<f64> {
    let width = row.len() as f64;
    let mean = if norm == Norm::Layer { row.iter().sum::<f64>() / width } else { 0.0 };
    let mean_square = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / width;
    row.iter().map(|x| (x - mean) / (mean_square + epsilon).sqrt()).collect()
}
// ANCHOR_END: normal

// ANCHOR: attention
/// The output for one query of one head.
pub fn attention([q, k, v]: [&[f32]; 3], shape: Shape, head: usize, query: usize) -> Vec<f64> {
    let Shape { queries, keys, size, .. } = shape;
    let key_head = head / (shape.heads / shape.key_heads);
    let own_query = &q[(head * queries + query) * size..][..size];
    let key_start = |key: usize| (key_head * keys + key) * size;

    let mut scores = vec![f64::NEG_INFINITY; keys];
    for key in 0..keys {
        if !shape.is_causal || key + queries <= query + keys {
            let products =
                (0..size).map(|i| f64::from(own_query[i]) * f64::from(k[key_start(key) + i]));
            scores[key] = products.sum::<f64>() / (size as f64).sqrt();
        }
    }
    let mut output = vec![0.0; size];
    for (key, probability) in softmax(&scores).into_iter().enumerate() {
        for i in 0..size {
            output[i] += probability * f64::from(v[key_start(key) + i]);
        }
    }
    output
}
// ANCHOR_END: attention

/// Numbers in the precision of these functions.
pub fn widened(numbers: &[f32]) -> Vec<f64> {
    numbers.iter().map(|number| f64::from(*number)).collect()
}

/// Says where a row differs from the CPU's by more than `tolerance` times the largest in that.
pub fn mismatch(expected: &[f64], found: &[f32], tolerance: f64) -> Option<String> {
    if expected.len() != found.len() {
        return Some(format!(
            "there should be {} numbers, but there are {}",
            expected.len(),
            found.len()
        ));
    }
    let largest = expected.iter().fold(0.0, |largest, number| number.abs().max(largest));
    let is_close = |i: &usize| (expected[*i] - f64::from(found[*i])).abs() <= tolerance * largest;
    let i = (0..found.len()).find(|i| !is_close(i))?;
    Some(format!("number {i} should be {}, but is {}", expected[i] as f32, found[i]))
}
