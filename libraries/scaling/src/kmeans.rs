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
    let share = |part: Part| &shares[part.number - first];
    // ANCHOR: rounds
    let (mut centres, mut history) = (points[..k * d].to_vec(), Vec::new());
    while !has_settled(&history) {
        // For each centre, d sums and a count; and then the inertia. Nothing else travels.
        let totals = cluster.sum(|part, _| share(part).totals(&centres, d))?;
        for (centre, row) in
            centres.chunks_mut(d).zip(totals.chunks(d + 1)).filter(|(_, row)| row[d] > 0.0)
        {
            centre.iter_mut().zip(row).for_each(|(x, sum)| *x = (sum / row[d]) as f32);
        }
        history.push(totals[k * (d + 1)]);
    }
    // ANCHOR_END: rounds
    Ok(Clusters { centres, history })
}

impl Share<'_> {
    fn totals(&self, centres: &[f32], d: usize) -> Result<Vec<f64>> {
        let k = centres.len() / d;
        match self {
            Self::OnDevice(points) => {
                let (nearest, distances) =
                    assign(points, &Array::from_slice(points.device(), &[k, d], centres)?)?;
                let totals = points.stream().clone_dtoh(&tally(points, &nearest, k)?)?;
                Ok([totals, vec![distances.sum()?]].concat())
            }
            Self::OnHost(points) => {
                let mut totals = vec![0.0; k * (d + 1) + 1];
                for point in points.chunks(d) {
                    let distance = |centre: &[f32]| {
                        point.iter().zip(centre).map(|(p, c)| (p - c) * (p - c)).sum::<f32>()
                    };
                    let all = centres.chunks(d).map(distance).enumerate();
                    let (nearest, least) =
                        all.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
                    totals[nearest * (d + 1)..]
                        .iter_mut()
                        .zip(point.iter().chain(&[1.0]))
                        .for_each(|(sum, x)| *sum += f64::from(*x));
                    totals[k * (d + 1)] += f64::from(least);
                }
                Ok(totals)
            }
        }
    }
}
