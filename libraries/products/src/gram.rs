//! The benchmark sum(R·Rᵀ): its matrix, and its exact answer.

use anyhow::Result;
use ndarray::{Array2, ArrayView2, Axis};

/// The seed of R.
pub const SEED: u64 = 2;

/// The same n×n numbers that `ops::random_uniform` makes on a device.
pub fn random_matrix(n: usize) -> Result<Array2<f32>> {
    let numbers = course::host_vec(n.saturating_mul(n), |i| ops::uniform(SEED, i as u64))?;
    Ok(Array2::from_shape_vec((n, n), numbers)?)
}

// ANCHOR: exact
/// The same number with no matrix product: the sum of the squares of R's column sums.
pub fn exact_gram_sum(r: ArrayView2<f32>) -> f64 {
    let column_sums = r.fold_axis(Axis(0), 0.0, |sum, x| sum + f64::from(*x));
    column_sums.iter().map(|sum| sum * sum).sum()
}
// ANCHOR_END: exact
