//! k-means: finding groups in examples that have no labels.

use crate::dataset::take_rows;
use crate::each;
use anyhow::{Result, ensure};
use arrays::Array;
use gpu::Buffer;
use kernels::learning;
use rand::{Rng, SeedableRng, rngs::SmallRng};

/// Fitting stops after so many rounds, settled or not.
pub const MOST_ROUNDS: usize = 300;

/// Clusters that k-means has found.
pub struct KMeans {
    /// A row for each cluster.
    pub centres: Array,
    /// The *inertia* in each round: the sum of every point's squared distance to its centre.
    pub history: Vec<f64>,
}

impl KMeans {
    /// Finds `k` clusters among the rows of `points`, from [`first_centres`].
    pub fn fit(points: &Array, k: usize, seed: u64) -> Result<Self> {
        Self::fit_from(points, first_centres(points, k, seed)?)
    }

    // ANCHOR: fit
    /// Moves `centres` until they settle.
    pub fn fit_from(points: &Array, mut centres: Array) -> Result<Self> {
        let mut history = Vec::new();
        while !has_settled(&history) {
            let (nearest, distances) = assign(points, &centres)?;
            centres = move_centres(&centres, &tally(points, &nearest, centres.shape()[0])?)?;
            history.push(distances.sum()?);
        }
        Ok(Self { centres, history })
    }
    // ANCHOR_END: fit

    /// Each row's cluster.
    pub fn predict(&self, points: &Array) -> Result<Vec<u32>> {
        Ok(points.stream().clone_dtoh(&assign(points, &self.centres)?.0)?)
    }
}

/// Whether the inertia has stopped falling, or the rounds have run out.
pub fn has_settled(history: &[f64]) -> bool {
    history.len() >= MOST_ROUNDS
        || matches!(history, [.., before, now] if before - now <= 1e-9 * now)
}

/// k-means++: each centre is a point, which is the likelier the farther it is from those before.
pub fn first_centres(points: &Array, k: usize, seed: u64) -> Result<Array> {
    let ((rows, _), mut random) = (points.dim2()?, SmallRng::seed_from_u64(seed));
    ensure!((1..=rows).contains(&k), "{k} clusters cannot be made from {rows} rows");
    let (mut chosen, mut gaps) =
        (vec![random.random_range(0..rows as u32)], vec![f32::INFINITY; rows]);
    while chosen.len() < k {
        let to_latest =
            assign(points, &take_rows(points, &chosen[chosen.len() - 1..])?)?.1.to_vec()?;
        gaps.iter_mut().zip(to_latest).for_each(|(gap, latest)| *gap = gap.min(latest));
        let mut left = random.random::<f64>() * gaps.iter().map(|gap| f64::from(*gap)).sum::<f64>();
        let next = gaps.iter().position(|gap| {
            left -= f64::from(*gap);
            left < 0.0
        });
        chosen.push(next.unwrap_or(rows - 1) as u32);
    }
    take_rows(points, &chosen)
}

/// Each point's nearest centre, and the squared distance to it.
pub fn assign(points: &Array, centres: &Array) -> Result<(Buffer<u32>, Array)> {
    let (stream, (rows, d), (k, features)) = (points.stream(), points.dim2()?, centres.dim2()?);
    ensure!(
        d == features && d * k > 0,
        "points of {d} features do not go with {k} centres of {features}"
    );
    let mut nearest = stream.alloc(rows)?;
    // SAFETY: there is a thread, and a place in both outputs, for each point.
    let distances = Array::written(stream, &[rows], |distances| unsafe {
        Ok(learning::assign(
            stream,
            each(rows),
            points.buffer(),
            centres.buffer(),
            &mut nearest,
            distances,
            d as u32,
        )?)
    })?;
    Ok((nearest, distances))
}

/// A row for each of the `k` centres: the sums of its points' features, and then how many they are.
pub fn tally(points: &Array, nearest: &Buffer<u32>, k: usize) -> Result<Buffer<f64>> {
    let (stream, (_, d)) = (points.stream(), points.dim2()?);
    let mut totals = stream.alloc_zeros(k * (d + 1))?;
    // SAFETY: the kernel checks every index.
    unsafe {
        learning::tally(
            stream,
            each(points.len()),
            points.buffer(),
            nearest,
            &mut totals,
            d as u32,
        )?
    };
    Ok(totals)
}

/// The mean of each cluster, from [`tally`]'s totals. A centre with no points stays.
pub fn move_centres(centres: &Array, totals: &Buffer<f64>) -> Result<Array> {
    let (stream, (_, d)) = (centres.stream(), centres.dim2()?);
    // SAFETY: there is a thread for each element.
    Array::written(stream, centres.shape(), |new| unsafe {
        Ok(learning::move_centres(
            stream,
            each(new.len()),
            centres.buffer(),
            totals,
            new,
            d as u32,
        )?)
    })
}
