//! The two searches on which the learning library spends its time. The sides are queries, points and features.

use super::draw::{Kind, any, long};
use super::{Operation, Run, expect, uniform};
use anyhow::Result;
use arrays::Array;
use learning::{Index, kmeans};

pub const ALL: &[Operation] = &[
    Operation {
        name: "nearest neighbours",
        kinds: &[
            Kind {
                name: "many queries",
                sides: &[long(100, 10_000), long(1000, 100_000), any(8, 256).by(8)],
            },
            Kind {
                name: "few queries",
                sides: &[any(1, 16), long(1000, 1_000_000), any(8, 128).by(8)],
            },
            Kind {
                name: "few features",
                sides: &[long(100, 10_000), long(1000, 100_000), any(2, 7)],
            },
        ],
        variants: &[""],
        draws: 8,
        run: neighbours,
    },
    Operation {
        name: "nearest centroid",
        kinds: &[
            Kind {
                name: "few centroids",
                sides: &[long(1000, 1_000_000), any(2, 16), any(8, 128)],
            },
            Kind {
                name: "many centroids",
                sides: &[long(1000, 500_000), any(32, 1024), any(8, 256)],
            },
            Kind { name: "few features", sides: &[long(1000, 2_000_000), any(2, 256), any(2, 7)] },
        ],
        variants: &[""],
        draws: 8,
        run: centroid,
    },
];

const NEIGHBOURS: usize = 8;
/// The CPU searches for so many of the queries, evenly spread.
const CHECKED: usize = 48;

fn inputs(run: &Run) -> Result<(Array, Array)> {
    let ([queries, points, features], device) = (run.sides(), run.stream.device());
    Ok((
        Array::random(device, &[queries, features], 1)?,
        Array::random(device, &[points, features], 2)?,
    ))
}

/// That `found`, which has `k` points for each query, holds each checked query's nearest in order.
fn expect_nearest(run: &Run, found: &[(f32, u32)], k: usize) -> Result<()> {
    let [queries, points, features] = run.sides();
    let distance = |query: usize, point: usize| {
        let gap =
            |i| f64::from(uniform(1, query * features + i) - uniform(2, point * features + i));
        (0..features).map(|i| gap(i).powi(2)).sum::<f64>()
    };
    for query in (0..queries).rev().step_by(queries.div_ceil(CHECKED)) {
        let mut all = super::made(points, |point| distance(query, point));
        all.select_nth_unstable_by(k - 1, f64::total_cmp);
        all[..k].sort_by(f64::total_cmp);
        // Two points that are within rounding of each other may come either way round.
        let own = &found[query * k..][..k];
        let given: Vec<f64> = own.iter().map(|(distance, _)| 1.0 + f64::from(*distance)).collect();
        expect(&given, (k, 1e-5), |i| 1.0 + all[i])?;
        expect(&given, (k, 1e-5), |i| 1.0 + distance(query, own[i].1 as usize))?;
    }
    Ok(())
}

fn neighbours(run: &Run) -> Result<f64> {
    let (queries, points) = inputs(run)?;
    let index = Index::new(&points)?;
    run.check_and_time(
        (),
        |()| index.search(&queries, NEIGHBOURS),
        |(), found| expect_nearest(run, &index.fetch(&found)?, NEIGHBOURS),
    )
}

fn centroid(run: &Run) -> Result<f64> {
    let (points, centroids) = inputs(run)?;
    run.check_and_time(
        (),
        |()| kmeans::assign(&points, &centroids),
        |(), (nearest, distances)| {
            let found: Vec<_> =
                distances.to_vec()?.into_iter().zip(run.stream.clone_dtoh(&nearest)?).collect();
            expect_nearest(run, &found, 1)
        },
    )
}
