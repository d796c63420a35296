//! k-means, with each worker keeping its own points for the whole run.

use crate::{Cluster, Part, Worker};
use anyhow::{Result, ensure};
use arrays::Array;
use learning::kmeans::{assign, has_settled, tally};

/// What k-means found.
#[derive(Debug)]
pub struct Clusters {
    /// Row after row.
    pub centres: Vec<f32>,
    /// The inertia in each round.
    pub history: Vec<f64>,
}

/// A worker's share of the points.
enum Share<'p> {
    OnHost(&'p [f32]),
    OnDevice(Array),
}

/// `points` has rows of `d` features. The first `k` are the first centres.
pub fn fit(cluster: &Cluster, points: &[f32], d: usize, k: usize) -> Result<Clusters> {
    ensure!(
        d > 0 && points.len().is_multiple_of(d),
        "{} numbers are not rows of {d}",
        points.len()
    );
    let rows = points.len() / d;
    ensure!((1..=rows).contains(&k), "{k} clusters cannot be made from {rows} rows");
    let shares = cluster.each(|part, worker| {
        let own = part.share(rows);
        let numbers = &points[own.start * d..own.end * d];
        Ok(match worker {
            Worker::Cpu => Share::OnHost(numbers),
            Worker::Device(device) => {
                Share::OnDevice(Array::from_slice(device, &[own.len(), d], numbers)?)
            }
        })
    })?;
    let first = cluster.workers()[0].0.number;
    let share_of = |part: Part| &shares[part.number - first];
    // ANCHOR: rounds
    let mut centres = points[..k * d].to_vec();
    let mut history = Vec::new();
    let row_len = d + 1;
    while !has_settled(&history) {
        // For each centre, a row of d sums and a count; and then the inertia. Nothing else travels.
        let totals = cluster.sum(|part, _| share_of(part).summarise(&centres, d))?;

        for centre in 0..k {
            let count = totals[centre * row_len + d];
            // A centre that has won no points stays where it is.
            if count > 0.0 {
                for feature in 0..d {
                    let sum = totals[centre * row_len + feature];
                    centres[centre * d + feature] = (sum / count) as f32;
                }
            }
        }
        let inertia = totals[k * row_len];
        history.push(inertia);
    }
    // ANCHOR_END: rounds
    Ok(Clusters { centres, history })
}

impl Share<'_> {
    fn summarise(&self, centres: &[f32], d: usize) -> Result<Vec<f64>> {
        match self {
            Self::OnDevice(points) => summarise_on_device(points, centres, d),
            Self::OnHost(points) => Ok(summarise_on_host(points, centres, d)),
        }
    }
}

// ANCHOR: on_device
fn summarise_on_device(points: &Array, centres: &[f32], d: usize) -> Result<Vec<f64>> {
    let k = centres.len() / d;
    let centres = Array::from_slice(points.device(), &[k, d], centres)?;
    let (nearest, distances) = assign(points, &centres)?;
    let tallies = tally(points, &nearest, k)?;

    let mut summary = points.stream().clone_dtoh(&tallies)?;
    summary.push(distances.sum()?);
    Ok(summary)
}
// ANCHOR_END: on_device

fn summarise_on_host(points: &[f32], centres: &[f32], d: usize) -> Vec<f64> {
    let k = centres.len() / d;
    let row_len = d + 1;
    let mut summary = vec![0.0; k * row_len + 1];
    for point in points.chunks(d) {
        let distances = centres.chunks(d).map(|centre| squared_distance(point, centre));
        let closest = distances.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b));
        let (nearest, distance) = closest.unwrap_or_default();
        for feature in 0..d {
            summary[nearest * row_len + feature] += f64::from(point[feature]);
        }
        summary[nearest * row_len + d] += 1.0;
        summary[k * row_len] += f64::from(distance);
    }
    summary
}

fn squared_distance(point: &[f32], centre: &[f32]) -> f32 {
    point.iter().zip(centre).map(|(p, c)| (p - c) * (p - c)).sum()
}
