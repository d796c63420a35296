//! k-nearest neighbours.

use crate::{Classifier, Dataset, each};
use anyhow::{Result, ensure};
use arrays::Array;
use gpu::{Buffer, View, ViewMut};
use kernels::neighbours as search;
use kernels::ranked::{GROUP, unranked};
use kernels::tiling::{Large, Tiling};

/// Choosing takes a pass for each neighbour, so many more would call for a sort.
pub const MOST_NEIGHBOURS: usize = 128;
/// The lanes in a warp. Top-k needs a warp for each row.
const WARP: usize = 32;
/// Queries go in batches that need about this much memory.
const BATCH_BYTES: usize = 256 << 20;

/// Points, made ready for searching.
pub struct Index {
    /// Taken from points and queries alike. Far from zero, |p|² − 2q·p would lose its digits.
    mean: Array,
    /// A column for each point.
    points: Array,
    /// Each point's |p|².
    norms: Array,
}

impl Index {
    /// Prepares a copy of `points`, which has a row for each.
    pub fn new(points: &Array) -> Result<Self> {
        let (n, d) = points.dim2()?;
        ensure!(n > 0 && d > 0, "there is nothing to search in {n} points of {d} features");
        let stream = points.stream();
        let mean = points.mean_axis(0)?;
        let centred = (points - &mean)?;
        let points = Array::written(stream, &[d, n], |columns| {
            Ok(ops::transpose_into(stream, centred.buffer(), columns, (n, d))?)
        })?;
        Ok(Self { norms: (&points * &points)?.sum_axis(0)?, mean, points })
    }

    /// The queries less the mean, and their number, the points' and the features'.
    fn prepare(&self, queries: &Array, k: usize) -> Result<(Array, [usize; 3])> {
        let (m, features) = queries.dim2()?;
        let (d, n) = self.points.dim2()?;
        ensure!(features == d, "the points have {d} features, and the queries {features}");
        check_k(k, n)?;
        Ok(((queries - &self.mean)?, [m, n, d]))
    }

    /// Each query's `k` nearest points, nearest first, as [ranked](kernels::ranked) keys.
    pub fn search(&self, queries: &Array, k: usize) -> Result<Buffer<u64>> {
        let (queries, [m, n, d]) = self.prepare(queries, k)?;
        let mut nearest = queries.stream().alloc(m * k)?;
        let batch = (BATCH_BYTES / (4 * n.div_ceil(GROUP) + 8 * k * GROUP))
            .next_multiple_of(Large::ROWS)
            .max(Large::ROWS);
        for first in (0..m).step_by(batch) {
            let end = m.min(first + batch);
            let part = queries.buffer().slice(first * d..end * d)?;
            self.search_batch(&part, k as u32, &mut nearest.slice_mut(first * k..end * k)?)?;
        }
        Ok(nearest)
    }

    fn search_batch(&self, queries: &View<f32>, k: u32, nearest: &mut ViewMut<u64>) -> Result<()> {
        let stream = self.points.stream();
        let points = self.points.buffer();
        let norms = self.norms.buffer();
        let (d, n) = self.points.dim2()?;
        let m = queries.len() / d;
        // ANCHOR: sizes
        let groups = n.div_ceil(GROUP);
        let kept = groups.min(k as usize);
        let mut minima = stream.alloc(m * groups)?;
        let mut chosen = stream.alloc(m * kept)?;
        let mut keys = stream.alloc(m * kept * GROUP)?;

        // `covering(count, 1, threads)` is `count` blocks of so many threads.
        let tiles = m.div_ceil(Large::ROWS) * n.div_ceil(Large::COLUMNS);
        let per_tile = ops::covering(tiles, 1, Large::THREADS as u32);
        let per_group = ops::covering(m * kept, 1, GROUP as u32);
        let per_query = each(WARP * m);

        let can_load_fours = n.is_multiple_of(4) && d.is_multiple_of(4);
        let group_minima = if can_load_fours { search::minima_wide } else { search::minima_narrow };
        // ANCHOR_END: sizes
        let [m, n, d, groups, kept] = [m, n, d, groups, kept].map(|count| count as u32);
        // SAFETY: the launches and the buffers' lengths are as the kernels ask.
        unsafe {
            // ANCHOR: search
            // 1. The least of each group.
            group_minima(stream, per_tile, queries, points, norms, &mut minima, m, n, d)?;
            // 2. The groups whose minima are least.
            search::least_numbers(stream, per_query, &minima, &mut chosen, m, groups, kept)?;
            // 3. The true distance to every point of those groups.
            search::candidates(stream, per_group, queries, points, &chosen, &mut keys, kept, n, d)?;
            // 4. The nearest of those points.
            search::least_keys(stream, per_query, &keys, nearest, m, kept * GROUP as u32, k)?;
            // ANCHOR_END: search
        }
        Ok(())
    }

    /// As [`search`](Self::search), the plain way: it stores every distance.
    pub fn search_plainly(&self, queries: &Array, k: usize) -> Result<Buffer<u64>> {
        let (queries, [m, n, d]) = self.prepare(queries, k)?;
        let stream = queries.stream();
        let queries = queries.buffer();
        let points = self.points.buffer();
        let mut nearest = stream.alloc(m * k)?;
        let shape = [m, n];
        let [len, m, n, d, k] = [m * n, m, n, d, k].map(|count| count as u32);
        // ANCHOR: plainly
        let distances = Array::written(stream, &shape, |all| {
            let per_pair = each(all.len());
            // SAFETY: there is a thread for each of the `len` = m×n pairs.
            unsafe { search::every_distance(stream, per_pair, queries, points, all, len, n, d)? };
            Ok(())
        })?;
        let distances = distances.buffer();
        let per_query = each(WARP * m as usize);
        // SAFETY: there is a warp for each query, and `nearest` is m×k.
        unsafe { search::least_numbers(stream, per_query, distances, &mut nearest, m, n, k)? };
        // ANCHOR_END: plainly
        Ok(nearest)
    }

    /// Brings a search's result to the host, as each neighbour's squared distance and row.
    pub fn fetch(&self, keys: &Buffer<u64>) -> Result<Vec<(f32, u32)>> {
        Ok(self.points.stream().clone_dtoh(keys)?.into_iter().map(unranked).collect())
    }
}

fn check_k(k: usize, points: usize) -> Result<()> {
    ensure!(k <= points, "k is {k}, and there are only {points} rows to learn from");
    ensure!(
        (1..=MOST_NEIGHBOURS).contains(&k),
        "k is {k}, and must be from 1 to {MOST_NEIGHBOURS}"
    );
    Ok(())
}

/// Gives an example the commonest class among the `k` training examples that are most like it.
pub struct Knn {
    index: Index,
    labels: Buffer<u32>,
    k: usize,
}

impl Knn {
    /// Keeps the examples, of which the `k` nearest will vote.
    pub fn fit(train: &Dataset, k: usize) -> Result<Self> {
        check_k(k, train.rows())?;
        let labels = train.features.stream().clone_htod(&train.labels)?;
        Ok(Self { index: Index::new(&train.features)?, labels, k })
    }
}

impl Classifier for Knn {
    // ANCHOR: predict
    fn predict(&self, features: &Array) -> Result<Vec<u32>> {
        let stream = features.stream();
        let nearest = self.index.search(features, self.k)?;
        let queries = nearest.len() / self.k;
        let mut winners = stream.alloc(queries)?;
        let k = self.k as u32;
        // SAFETY: there is a thread for each query.
        unsafe { search::vote(stream, each(queries), &nearest, &self.labels, &mut winners, k)? };
        Ok(stream.clone_dtoh(&winners)?)
    }
    // ANCHOR_END: predict
}
