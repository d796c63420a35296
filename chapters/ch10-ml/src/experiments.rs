//! What a search for neighbours costs.

use anyhow::{Result, ensure};
use arrays::Array;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, relative_error};
use gpu::{Buffer, format_bytes};
use learning::Index;

const FEATURES: usize = 64;

/// Its size is the number of points. There are a tenth as many queries.
pub const KNN: Experiment = Experiment {
    name: "knn",
    sizes: (2048, 100_000),
    bytes: |points| points * (points / 2 + 2048),
    columns: &[columns::INSTRUCTIONS, columns::TRAFFIC],
    run: knn,
};
pub const ALL: [Experiment; 1] = [KNN];

fn knn(trial: &mut Trial, n: usize) -> Result<()> {
    let (device, m, k) = (trial.stream.device().clone(), n.div_ceil(10), n.min(8));
    let before = device.allocated();
    let (points, queries) =
        (Array::random(&device, &[n, FEATURES], 1)?, Array::random(&device, &[m, FEATURES], 2)?);
    let on_host = (points.to_vec()?, queries.to_vec()?);
    let (work, mut peaks) = (Work::Flops((2 * m * n * FEATURES) as f64), Vec::new());
    type Search = fn(&Index, &Array, usize) -> Result<Buffer<u64>>;
    for (name, search) in
        [("every-distance", Index::search_plainly as Search), ("fused", Index::search)]
    {
        device.reset_peak();
        // The time includes making the index, since PyTorch starts from the bare points too.
        let run = |found: &mut Option<_>| {
            *found = None;
            let index = Index::new(&points)?;
            *found = Some((search(&index, &queries, k)?, index));
            Ok(())
        };
        trial.contender((name, work), &mut None, run, |found| {
            found.iter().try_for_each(|(keys, index)| check(&index.fetch(keys)?, k, &on_host))
        })?;
        peaks.push(format_bytes(device.peak_allocated() - before));
    }
    trial.describe(format!("{} queries, {} points, {FEATURES} features and k = {k}; memory peaked at {}, and fused at {}", grouped(m as u64), grouped(n as u64), peaks[0], peaks[1]));
    Ok(())
}

/// Compares up to 200 of the queries, spread evenly, with a full search on the CPU.
fn check(found: &[(f32, u32)], k: usize, (points, queries): &(Vec<f32>, Vec<f32>)) -> Result<()> {
    let step = (queries.len() / FEATURES).div_ceil(200);
    for (query, found) in queries.chunks(FEATURES).zip(found.chunks(k)).rev().step_by(step) {
        let distance =
            |point: &[f32]| query.iter().zip(point).map(|(q, p)| f64::from(q - p).powi(2)).sum();
        let distances: Vec<f64> = points.chunks(FEATURES).map(distance).collect();
        let mut sorted = distances.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        for ((claimed, row), expected) in found.iter().zip(sorted) {
            let errors = [f64::from(*claimed), distances[*row as usize]]
                .map(|x| relative_error(expected, x));
            ensure!(
                errors.iter().all(|error| *error < 1e-5),
                "point {row} is at {claimed}, where one at {expected} was due"
            );
        }
    }
    Ok(())
}
