//! What the kernels must give.

#![forbid(unsafe_code)]

use crate::launches::Shape;

/// The sum of each row.
pub fn row_sums(input: &[f32], (rows, columns): Shape) -> Vec<f32> {
    (0..rows).map(|row| input[row * columns..][..columns].iter().sum()).collect()
}

/// Each number, less the smallest of its row.
pub fn above_least(input: &[f32], (_, columns): Shape) -> Vec<f32> {
    let mut output = Vec::new();
    for row in input.chunks(columns.max(1)) {
        let least = row.iter().copied().fold(f32::INFINITY, f32::min);
        output.extend(row.iter().map(|number| number - least));
    }
    output
}

/// The columns of a matrix of this shape, one after another.
pub fn transpose(input: &[f32], (rows, columns): Shape) -> Vec<f32> {
    (0..input.len()).map(|i| input[i % rows * columns + i / rows]).collect()
}

/// A·B, where A is m×k and B is k×n.
pub fn product(a: &[f32], b: &[f32], [m, k, n]: [usize; 3]) -> Vec<f32> {
    let element = |i: usize| (0..k).map(|depth| a[i / n * k + depth] * b[depth * n + i % n]).sum();
    (0..m * n).map(element).collect()
}

/// How often each byte occurs.
pub fn histogram(bytes: &[u8]) -> Vec<u32> {
    let mut counts = vec![0; 256];
    for &byte in bytes {
        counts[usize::from(byte)] += 1;
    }
    counts
}
