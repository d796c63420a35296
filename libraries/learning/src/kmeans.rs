//! k-means: finding groups in examples that have no labels.

use crate::dataset::take_rows;
use crate::each;
use anyhow::{Result, ensure};
use arrays::Array;
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::shapes::{CENTROID_EACH, CENTROID_THREADS};
use kernels::{centroids, learning};
use rand::{Rng, SeedableRng, rngs::SmallRng};

/// Fitting stops after so many rounds, settled or not.
pub const MOST_ROUNDS: usize = 300;

/// Clusters that k-means has found.
pub struct KMeans {
    /// The centroids: a row for each cluster.
    pub centres: Array,
    /// The *inertia* in each round: the sum of every point's squared distance to its centroid.
    pub history: Vec<f64>,
}

impl KMeans {
    /// Finds `k` clusters among the rows of `points`, from [`first_centres`].
    pub fn fit(points: &Array, k: usize, seed: u64) -> Result<Self> {
        Self::fit_from(points, first_centres(points, k, seed)?)
    }

    // ANCHOR: fit
    /// Moves `centroids` until they settle.
    pub fn fit_from(points: &Array, mut centroids: Array) -> Result<Self> {
        let (k, _) = centroids.dim2()?;
        let mut history = Vec::new();
        while !has_settled(&history) {
            let (nearest, distances) = assign(points, &centroids)?;
            let totals = tally(points, &nearest, k)?;
            centroids = move_centres(&centroids, &totals)?;
            let inertia = distances.sum()?;
            history.push(inertia);
        }
        Ok(Self { centres: centroids, history })
    }
    // ANCHOR_END: fit

    /// Each row's cluster.
    pub fn predict(&self, points: &Array) -> Result<Vec<u32>> {
        let (nearest, _) = assign(points, &self.centres)?;
        Ok(points.stream().clone_dtoh(&nearest)?)
    }
}

// ANCHOR: has_settled
/// Whether the inertia has stopped falling, or the rounds have run out.
pub fn has_settled(history: &[f64]) -> bool {
    /// A fall of no more than this share of the inertia does not count.
    const TOLERANCE: f64 = 1e-9;
    let rounds = history.len();
    if rounds < 2 {
        return false;
    }
    let before = history[rounds - 2];
    let now = history[rounds - 1];
    rounds >= MOST_ROUNDS || before - now <= TOLERANCE * now
}
// ANCHOR_END: has_settled

/// k-means++: each centroid is a point, which is the likelier the farther it is from those before.
pub fn first_centres(points: &Array, k: usize, seed: u64) -> Result<Array> {
    let (rows, _) = points.dim2()?;
    ensure!((1..=rows).contains(&k), "{k} clusters cannot be made from {rows} rows");
    let mut random = SmallRng::seed_from_u64(seed);
    let mut chosen = vec![random.random_range(0..rows as u32)];
    // From each point to the nearest of those chosen.
    let mut gaps = vec![f32::INFINITY; rows];
    while chosen.len() < k {
        let latest = take_rows(points, &chosen[chosen.len() - 1..])?;
        let (_, to_latest) = assign(points, &latest)?;
        for (gap, distance) in gaps.iter_mut().zip(to_latest.to_vec()?) {
            *gap = gap.min(distance);
        }
        // Lay the gaps end to end, and see in whose a random place falls.
        let total: f64 = gaps.iter().map(|gap| f64::from(*gap)).sum();
        let mut left = random.random::<f64>() * total;
        let next = gaps.iter().position(|gap| {
            left -= f64::from(*gap);
            left < 0.0
        });
        chosen.push(next.unwrap_or(rows - 1) as u32);
    }
    take_rows(points, &chosen)
}

// ANCHOR: launches
/// Each point's nearest centroid, and the squared distance to it.
pub fn assign(points: &Array, centroids: &Array) -> Result<(Buffer<u32>, Array)> {
    let stream = points.stream();
    let (rows, d) = points.dim2()?;
    let (k, features) = centroids.dim2()?;
    ensure!(
        d == features && d * k > 0,
        "points of {d} features do not go with {k} centres of {features}"
    );
    let config = each(rows);
    let mut nearest = stream.alloc(rows)?;
    let distances = Array::written(stream, &[rows], |distances| {
        let points = points.buffer();
        let centroids = centroids.buffer();
        if let Some((launch, config)) = tiled(stream, [rows, k, d]) {
            // SAFETY: there is a block for each tile of points, and a place in both outputs for each.
            return Ok(unsafe {
                launch(stream, config, points, centroids, &mut nearest, distances, d as u32)
            }?);
        }
        // SAFETY: there is a thread, and a place in both outputs, for each point.
        unsafe {
            learning::assign(stream, config, points, centroids, &mut nearest, distances, d as u32)?
        };
        Ok(())
    })?;
    Ok((nearest, distances))
}

/// A row for each of the `k` clusters: the sums of its points' features, and then their count.
pub fn tally(points: &Array, nearest: &Buffer<u32>, k: usize) -> Result<Buffer<f64>> {
    let stream = points.stream();
    let (_, d) = points.dim2()?;
    let config = each(points.len());
    let mut totals = stream.alloc_zeros(k * (d + 1))?;
    // SAFETY: the kernel checks every index.
    unsafe { learning::tally(stream, config, points.buffer(), nearest, &mut totals, d as u32)? };
    Ok(totals)
}

/// The mean of each cluster, from [`tally`]'s totals. A centroid with no points stays.
pub fn move_centres(centroids: &Array, totals: &Buffer<f64>) -> Result<Array> {
    let stream = centroids.stream();
    let (_, d) = centroids.dim2()?;
    let config = each(centroids.len());
    Array::written(stream, centroids.shape(), |new| {
        let old = centroids.buffer();
        // SAFETY: there is a thread for each element.
        unsafe { learning::move_centres(stream, config, old, totals, new, d as u32)? };
        Ok(())
    })
}
// ANCHOR_END: launches

type Assign = unsafe fn(
    &Stream,
    LaunchConfig,
    &Buffer<f32>,
    &Buffer<f32>,
    &mut Buffer<u32>,
    &mut Buffer<f32>,
    u32,
) -> gpu::Result<()>;

/// The tiled kernel that suits so many points, centroids and features; none if a point is so short
/// that there is little for a tile to share.
fn tiled(stream: &Stream, [rows, k, d]: [usize; 3]) -> Option<(Assign, LaunchConfig)> {
    let are_rows_few = rows < 128 * stream.device().properties().multiprocessors as usize;
    let (launch, across): (Assign, usize) = match k {
        _ if d < 16 && k * d < 512 => return None,
        ..=16 if !are_rows_few => (centroids::by_16, 16),
        65.. if are_rows_few => (centroids::by_128, 128),
        _ => (centroids::by_64, 64),
    };
    let per_block = CENTROID_THREADS as usize * CENTROID_EACH * CENTROID_EACH / across;
    Some((launch, ops::covering(rows, per_block, CENTROID_THREADS)))
}
