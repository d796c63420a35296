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
/// Queries go in batches that need about this much memory.
const BATCH_BYTES: usize = 256 << 20;

/// Points, made ready for searching.
pub struct Index {
    /// Taken from points and queries alike. Far from zero, |p|² − 2q·p would lose its digits.
    mean: Array,
    /// A column for each point.
    points: Array,
    norms: Array,
}

impl Index {
    /// Prepares a copy of `points`, which has a row for each.
    pub fn new(points: &Array) -> Result<Self> {
        let (n, d) = points.dim2()?;
        ensure!(n > 0 && d > 0, "there is nothing to search in {n} points of {d} features");
        let (stream, mean) = (points.stream(), points.mean_axis(0)?);
        let centred = (points - &mean)?;
        let points = Array::written(stream, &[d, n], |columns| {
            Ok(ops::transpose_into(stream, centred.buffer(), columns, (n, d))?)
        })?;
        Ok(Self { norms: (&points * &points)?.sum_axis(0)?, mean, points })
    }

    /// The queries less the mean, and their number, the points' and the features'.
    fn prepare(&self, queries: &Array, k: usize) -> Result<(Array, [usize; 3])> {
        let ((m, features), (d, n)) = (queries.dim2()?, self.points.dim2()?);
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
        let (stream, points, (d, n)) =
            (self.points.stream(), self.points.buffer(), self.points.dim2()?);
        let (m, groups) = (queries.len() / d, n.div_ceil(GROUP));
        let kept = groups.min(k as usize);
        let (mut minima, mut chosen, mut keys) =
            (stream.alloc(m * groups)?, stream.alloc(m * kept)?, stream.alloc(m * kept * GROUP)?);
        let tiles = ops::covering(
            m.div_ceil(Large::ROWS) * n.div_ceil(Large::COLUMNS),
            1,
            Large::THREADS as u32,
        );
        let (warps, blocks) = (each(32 * m), ops::covering(m * kept, 1, GROUP as u32));
        let group_minima =
            if (n | d).is_multiple_of(4) { search::minima_wide } else { search::minima_narrow };
        let [m, n, d, groups, kept] = [m, n, d, groups, kept].map(|count| count as u32);
        // SAFETY: the launches and the buffers' lengths are as the kernels ask.
        unsafe {
            // ANCHOR: search
            group_minima(
                stream,
                tiles,
                queries,
                points,
                self.norms.buffer(),
                &mut minima,
                m,
                n,
                d,
            )?;
            // The k nearest points lie in the k groups whose nearest are nearest.
            search::least_numbers(stream, warps, &minima, &mut chosen, m, groups, kept)?;
            search::candidates(stream, blocks, queries, points, &chosen, &mut keys, kept, n, d)?;
            search::least_keys(stream, warps, &keys, nearest, m, kept * GROUP as u32, k)?;
            // ANCHOR_END: search
        }
        Ok(())
    }

    /// As [`search`](Self::search), the plain way: it stores every distance.
    pub fn search_plainly(&self, queries: &Array, k: usize) -> Result<Buffer<u64>> {
        let (queries, [m, n, d]) = self.prepare(queries, k)?;
        let (stream, points) = (queries.stream(), self.points.buffer());
        let (mut nearest, [len, rows, n, d, k]) =
            (stream.alloc(m * k)?, [m * n, m, n, d, k].map(|count| count as u32));
        // ANCHOR: plainly
        // SAFETY: there is a thread for each pair, and then a warp for each query.
        let distances = Array::written(stream, &[m, n as usize], |all| unsafe {
            Ok(search::every_distance(
                stream,
                each(all.len()),
                queries.buffer(),
                points,
                all,
                len,
                n,
                d,
            )?)
        })?;
        unsafe {
            search::least_numbers(
                stream,
                each(32 * m),
                distances.buffer(),
                &mut nearest,
                rows,
                n,
                k,
            )?
        };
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
    fn predict(&self, features: &Array) -> Result<Vec<u32>> {
        let (stream, nearest) = (features.stream(), self.index.search(features, self.k)?);
        let mut winners = stream.alloc(nearest.len() / self.k)?;
        // SAFETY: there is a thread for each query.
        unsafe {
            search::vote(
                stream,
                each(winners.len()),
                &nearest,
                &self.labels,
                &mut winners,
                self.k as u32,
            )?
        };
        Ok(stream.clone_dtoh(&winners)?)
    }
}
