//! The models against smartcore, finite differences and held-out digits.

mod extremes;

use anyhow::{Result, ensure};
use arrays::{Array, softmax};
use course::relative_error;
use gpu::{Device, SimOptions};
use learning::{Classifier, Dataset, Index, KMeans, Knn, Network, Scaler, Training, digits};
use ops::uniform;
use smartcore::algorithm::neighbour::linear_search::LinearKNNSearch;
use smartcore::cluster::kmeans::{KMeans as Theirs, KMeansParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::metrics::distance::Distances;
use smartcore::neighbors::knn_classifier::{KNNClassifier, KNNClassifierParameters};
use testing::Suite;

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    add(&mut suite);
    extremes::add(&mut suite);
    suite.run()
}

fn add(suite: &mut Suite) {
    suite.on_both("neighbours_agree_with_smartcore", neighbours_agree);
    suite.on_both("votes_agree_with_smartcore", votes_agree);
    suite.on_both("clusters_agree_with_smartcore", clusters_agree);
    suite.on_both("every_tiling_finds_the_nearest_centroid", nearest_centroids);
    suite.on_both("gradients_agree_with_finite_differences", gradients_agree);
    suite.on_both("held_out_digits", held_out_digits);
    suite.on_both("softmax_survives_large_scores", |device| {
        let scores = Array::from_slice(device, &[2, 2], &[1000.0, 1000.0, -1000.0, -2000.0])?;
        assert_eq!(softmax(&scores.view())?.to_vec()?, [0.5, 0.5, 1.0, 0.0]);
        Ok(())
    });
}

/// Small whole numbers, so that distances are exact and many tie. A tie goes to the lowest centroid.
fn nearest_centroids(device: &Device) -> Result<()> {
    let many = 128 * device.properties().multiprocessors as usize + 5;
    for (rows, k, d) in [(70, 3, 2), (many, 9, 17), (67, 40, 33), (35, 131, 16), (many, 70, 8)] {
        let whole = |seed, len| {
            (0..len as u64).map(|i| (3.0 * uniform(seed, i)).floor()).collect::<Vec<_>>()
        };
        let (points, centroids) = (whole(1, rows * d), whole(2, k * d));
        let (nearest, distances) = learning::kmeans::assign(
            &Array::from_slice(device, &[rows, d], &points)?,
            &Array::from_slice(device, &[k, d], &centroids)?,
        )?;
        let found = distances.to_vec()?.into_iter().zip(distances.stream().clone_dtoh(&nearest)?);
        let expected = points.chunks(d).filter_map(|point| {
            let distance = |centroid: &[f32]| {
                point.iter().zip(centroid).map(|(a, b)| (a - b) * (a - b)).sum::<f32>()
            };
            centroids.chunks(d).map(distance).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0))
        });
        ensure!(expected.eq(found), "{rows} points, {k} centroids, {d} features");
    }
    Ok(())
}

fn rows_of(array: &Array) -> Result<Vec<Vec<f64>>> {
    let widen = |row: &[f32]| row.iter().map(|x| f64::from(*x)).collect();
    Ok(array.to_vec()?.chunks(array.dim2()?.1).map(widen).collect())
}

fn matrix(array: &Array) -> Result<DenseMatrix<f64>> {
    Ok(DenseMatrix::from_2d_vec(&rows_of(array)?)?)
}

/// Rows about `classes` random centres, and up to `noise` from them.
fn blobs(device: &Device, [rows, d, classes]: [usize; 3], noise: f32) -> Result<Dataset> {
    let number =
        |i: usize| uniform(1, (i / d % classes * d + i % d) as u64) + noise * uniform(2, i as u64);
    let features =
        Array::from_slice(device, &[rows, d], &(0..rows * d).map(number).collect::<Vec<_>>())?;
    let labels = (0..rows).map(|row| (row % classes) as u32).collect();
    Ok(Dataset { features, labels, classes: (0..classes).map(|class| class.to_string()).collect() })
}

fn neighbours_agree(device: &Device) -> Result<()> {
    // The last has features far from zero, where a search that did not centre them would go wrong.
    for (m, n, d, k, shift) in [
        (1, 1, 1, 1, 0.0),
        (0, 9, 3, 2, 0.0),
        (3, 70, 1, 70, 0.0),
        (67, 333, 17, 3, 0.0),
        (33, 1000, 8, 8, 0.0),
        (9, 900, 5, 2, 3000.0),
    ] {
        let [points, queries] =
            [(n, 1), (m, 2)].map(|(rows, seed)| &Array::random(device, &[rows, d], seed)? + shift);
        let (points, queries) = (points?, queries?);
        let (index, theirs) = (
            Index::new(&points)?,
            LinearKNNSearch::new(rows_of(&points)?, Distances::euclidian())?,
        );
        let found = index.fetch(&index.search(&queries, k)?)?;
        assert_eq!(found, index.fetch(&index.search_plainly(&queries, k)?)?);
        assert_eq!(found.len(), m * k);
        for (query, found) in rows_of(&queries)?.iter().zip(found.chunks(k)) {
            let mut expected = theirs.find(query, k)?;
            expected.sort_by(|a, b| a.1.total_cmp(&b.1));
            for ((distance, row), (their_row, their_distance, _)) in found.iter().zip(expected) {
                assert_eq!(*row as usize, their_row, "{m}×{n}×{d}");
                assert!((f64::from(*distance).sqrt() - their_distance).abs() < 1e-5);
            }
        }
    }
    Ok(())
}

/// Two classes and an odd k, so that no vote is tied.
fn votes_agree(device: &Device) -> Result<()> {
    let (train, test) = blobs(device, [503, 6, 2], 2.5)?.split(1)?;
    let theirs = KNNClassifier::fit(
        &matrix(&train.features)?,
        &train.labels,
        KNNClassifierParameters::default().with_k(7),
    )?;
    let ours = Knn::fit(&train, 7)?.predict(&test.features)?;
    assert_eq!(ours, theirs.predict(&matrix(&test.features)?)?);
    assert_ne!(ours, test.labels, "the classes should overlap");
    Ok(())
}

fn their_clusters(points: &Array, k: usize) -> Result<Vec<u32>> {
    let (points, parameters) =
        (matrix(points)?, KMeansParameters { k, max_iter: 300, seed: Some(1) });
    Ok(Theirs::<f64, u32, _, Vec<u32>>::fit(&points, parameters)?.predict(&points)?)
}

fn clusters_agree(device: &Device) -> Result<()> {
    // Where the groups are plain, both find them, under whatever numbers.
    let points = blobs(device, [301, 7, 4], 0.02)?.features;
    let by_first_row = |clusters: Vec<u32>| {
        clusters.iter().map(|own| clusters.iter().position(|c| c == own)).collect::<Vec<_>>()
    };
    assert_eq!(
        by_first_row(KMeans::fit(&points, 4, 1)?.predict(&points)?),
        by_first_row(their_clusters(&points, 4)?)
    );

    // Elsewhere the start decides. So smartcore's answer must be one that ours settles on too.
    device.set_sim_options(SimOptions::default());
    let points = digits(device)?.features;
    let (theirs, rows) = (their_clusters(&points, 10)?, rows_of(&points)?);
    let mean = |i: usize| {
        let own = || rows.iter().zip(&theirs).filter(|(_, cluster)| **cluster as usize == i / 64);
        (own().map(|(row, _)| row[i % 64]).sum::<f64>() / own().count() as f64) as f32
    };
    let settled = KMeans::fit_from(
        &points,
        Array::from_slice(device, &[10, 64], &(0..640).map(mean).collect::<Vec<_>>())?,
    )?;
    assert_eq!(settled.predict(&points)?, theirs);
    let own = KMeans::fit(&points, 10, 1)?.history;
    ensure!(
        relative_error(settled.history[0], own[own.len() - 1]) < 0.05,
        "{own:?} against {:?}",
        settled.history
    );
    Ok(())
}

/// The mean loss in `f64` on the CPU, from the hidden layer's weights and bias and then the output's.
fn loss(parts: &[Vec<f64>; 4], examples: &[Vec<f64>], labels: &[u32]) -> f64 {
    let layer = |x: &[f64], weights: &[f64], bias: &[f64]| -> Vec<f64> {
        let output = |j: usize| {
            bias[j] + (0..x.len()).map(|i| x[i] * weights[i * bias.len() + j]).sum::<f64>()
        };
        (0..bias.len()).map(output).collect()
    };
    let one = |(x, label): (&Vec<f64>, &u32)| {
        let hidden: Vec<f64> = layer(x, &parts[0], &parts[1]).iter().map(|y| y.max(0.0)).collect();
        let scores = layer(&hidden, &parts[2], &parts[3]);
        scores.iter().map(|score| score.exp()).sum::<f64>().ln() - scores[*label as usize]
    };
    examples.iter().zip(labels).map(one).sum::<f64>() / labels.len() as f64
}

fn gradients_agree(device: &Device) -> Result<()> {
    let (data, mut network) =
        (blobs(device, [37, 5, 3], 1.0)?, Network::new(device, [5, 7, 3], 1)?);
    network.hidden.bias = (&Array::random(device, &[7], 9)? - 0.5)?;
    let labels = data.features.stream().clone_htod(&data.labels)?;
    let (losses, gradient) = network.gradient(&data.features.view(), &labels)?;
    let parts = |Network { hidden, output }: &Network| {
        [&hidden.weights, &hidden.bias, &output.weights, &output.bias]
            .map(|part| part.to_vec().unwrap().into_iter().map(f64::from).collect::<Vec<_>>())
    };
    let (values, slopes, examples) = (parts(&network), parts(&gradient), rows_of(&data.features)?);
    assert!(relative_error(loss(&values, &examples, &data.labels), losses.mean()?) < 1e-5);
    for (part, at) in (0..4).flat_map(|part| (0..values[part].len()).map(move |at| (part, at))) {
        let nudged = |by: f64| {
            let mut values = values.clone();
            values[part][at] += by;
            loss(&values, &examples, &data.labels)
        };
        let slope = (nudged(1e-7) - nudged(-1e-7)) / 2e-7;
        ensure!(
            (slope - slopes[part][at]).abs() < 1e-6,
            "part {part}, number {at}: {slope}, not {}",
            slopes[part][at]
        );
    }
    Ok(())
}

fn held_out_digits(device: &Device) -> Result<()> {
    device.set_sim_options(SimOptions::default());
    let (train, test) = digits(device)?.split(1)?;
    let knn = Knn::fit(&train, 5)?.score(&test)?;
    let scaler = Scaler::fit(&train.features)?;
    let network = Network::fit(&scaler.transform(&train)?, Training::default(), drop)?
        .score(&scaler.transform(&test)?)?;
    ensure!(knn >= 0.97 && network >= 0.95, "k-NN scores {knn}, and the network {network}");
    Ok(())
}
