//! The truncated singular value decomposition, by Halko, Martinsson and Tropp's randomised method.
//!
//! Whatever is as large as the matrix happens on the device. The host sees only small squares.

use crate::Array;
use anyhow::{Result, bail, ensure};
use ndarray::{Array1, Array2, Axis, Ix2, s};

/// The matrix is nearly `left` · `right`. Their components come strongest first.
pub struct Svd {
    /// Its columns have length 1, and are at right angles.
    pub left: Array,
    /// The singular values, which are the lengths of the rows of `right`.
    pub strengths: Vec<f32>,
    /// A row for each component, as long as a row of the matrix.
    pub right: Array,
}

/// Extra components to look for, which makes the last of the wanted ones more accurate.
const SPARE: usize = 8;
/// How many times to multiply by the matrix and its transpose.
const ROUNDS: usize = 3;

/// The `rank` strongest components in a matrix, by a randomised method. The rank may be up to 256.
pub fn truncated_svd(matrix: &Array, rank: usize) -> Result<Svd> {
    let &[rows, columns] = matrix.shape() else { bail!("{:?} is not a matrix", matrix.shape()) };
    let most = rows.min(columns).min(256);
    ensure!((1..=most).contains(&rank), "the rank is {rank}, and must be from 1 to {most}");
    let device = matrix.device();
    let width = (rank + SPARE).min(rows).min(columns);
    // ANCHOR: svd
    let mut across = (&Array::random(device, &[columns, width], 1)? - 0.5)?;
    let turned = matrix.t().to_owned()?;
    // Multiplying by the matrix stretches its strong components most, so random ones turn into them.
    for _ in 0..ROUNDS {
        let down = orthonormalised(&matrix.dot(&across)?)?;
        across = orthonormalised(&turned.dot(&down)?)?;
    }
    let down = orthonormalised(&matrix.dot(&across)?)?;
    let small = down.t().dot(matrix)?;
    // ANCHOR_END: svd
    let (squares, mix) = eigen(&small.dot(&small.t())?)?;
    let mix = Array::from_ndarray(device, &mix.slice(s![.., ..rank]).mapv(|x| x as f32))?;
    let strengths = squares.iter().take(rank).map(|square| square.max(0.0).sqrt() as f32).collect();
    Ok(Svd { left: down.dot(&mix)?, strengths, right: mix.t().dot(&small)? })
}

// ANCHOR: orthonormalised
/// Mixes the columns until they have length 1 and are at right angles, so that they cannot all
/// turn into the strongest component.
fn orthonormalised(columns: &Array) -> Result<Array> {
    let overlaps = columns.t().dot(columns)?;
    let (squares, mix) = eigen(&overlaps)?;
    // A direction that rounding has all but wiped out is dropped.
    let scales = squares.mapv(|x| if x > 1e-7 * squares[0] { x.sqrt().recip() } else { 0.0 });
    let mix = (mix * scales).mapv(|x| x as f32);
    let mix_on_device = Array::from_ndarray(columns.device(), &mix)?;
    columns.dot(&mix_on_device)
}
// ANCHOR_END: orthonormalised

/// A small symmetric matrix's eigenvalues, largest first, and its eigenvectors as columns. Jacobi's
/// method, on the host: rotate each pair of axes until nothing is left off the diagonal.
fn eigen(square: &Array) -> Result<(Array1<f64>, Array2<f64>)> {
    let mut a = square.to_ndarray()?.into_dimensionality::<Ix2>()?.mapv(f64::from);
    ensure!(
        a.iter().all(|x| x.is_finite()),
        "the matrix holds a NaN, or numbers that are too large"
    );
    let n = a.nrows();
    let mut vectors = Array2::eye(n);
    for (p, q) in (0..10).flat_map(|_| (0..n).flat_map(move |q| (0..q).map(move |p| (p, q)))) {
        if a[[p, q]].abs() <= 1e-14 * (a[[p, p]] * a[[q, q]]).abs().sqrt() {
            continue;
        }
        let cotangent = (a[[q, q]] - a[[p, p]]) / (2.0 * a[[p, q]]);
        let tangent = cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
        let cosine = (tangent * tangent + 1.0).sqrt().recip();
        let rotate = |x: f64, y: f64| (cosine * (x - tangent * y), cosine * (tangent * x + y));
        for i in 0..n {
            (a[[i, p]], a[[i, q]]) = rotate(a[[i, p]], a[[i, q]]);
            (vectors[[i, p]], vectors[[i, q]]) = rotate(vectors[[i, p]], vectors[[i, q]]);
        }
        for i in 0..n {
            (a[[p, i]], a[[q, i]]) = rotate(a[[p, i]], a[[q, i]]);
        }
    }
    let mut order: Vec<usize> = (0..n).collect();
    order.sort_by(|i, j| a[[*j, *j]].total_cmp(&a[[*i, *i]]));
    Ok((a.diag().select(Axis(0), &order), vectors.select(Axis(1), &order)))
}
