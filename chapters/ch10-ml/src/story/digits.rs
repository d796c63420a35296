//! The chapter's sections on the handwritten digits.

use super::{drawing, percent, train};
use anyhow::{Result, ensure};
use arrays::Array;
use course::{Table, grouped, section, traffic};
use gpu::Device;
use learning::{Classifier, Confusion, Dataset, KMeans, Knn, Network, Scaler, Training};
use std::path::Path;

/// A training set and a test set.
type Split = (Dataset, Dataset);

pub fn load(device: &Device) -> Result<Dataset> {
    section("The digits");
    let all = learning::digits(device)?;
    let (rows, features) = all.features.dim2()?;
    println!(
        "{} examples of {features} features, in {} classes\n",
        grouped(rows as u64),
        all.classes.len()
    );
    println!("{}\n", drawing::sketch(&all.features.slice_axis(0, 0..4, 1)?.to_vec()?));
    println!("their labels: {:?}", &all.labels[..4]);
    Ok(all)
}

pub fn split(all: &Dataset) -> Result<Split> {
    section("Splitting");
    let (split, log) = all.features.device().logged(|| all.split(1));
    let (train, test) = split?;
    let headings =
        ["digit"].into_iter().chain(all.classes.iter().map(String::as_str)).chain(["all"]);
    let mut table = Table::new(&headings.collect::<Vec<_>>());
    for (name, part) in [("training", &train), ("test", &test)] {
        let counts =
            (0..10).map(|class| part.labels.iter().filter(|label| **label == class).count());
        let counts = counts.chain([part.rows()]).map(|count| grouped(count as u64));
        table.text_row([name.to_owned()].into_iter().chain(counts).collect());
    }
    println!("{table}\nthe split: {}", traffic(&log));
    Ok((train, test))
}

pub fn scale((train, test): &Split) -> Result<Split> {
    section("Scaling");
    // ANCHOR: scale
    let scaler = Scaler::fit(&train.features)?;
    let scaled_train = scaler.transform(train)?;
    let scaled_test = scaler.transform(test)?;
    // ANCHOR_END: scale
    let mut table = Table::new(&["pixel", "mean", "scale", "greatest before", "greatest after"]);
    let means = scaler.mean.to_vec()?;
    let scales = scaler.scale.to_vec()?;
    for (name, at) in [("corner", 0), ("edge", 31), ("middle", 36)] {
        let greatest = |data: &Dataset| -> Result<String> {
            let column = data.features.slice_axis(1, at..at + 1, 1)?.to_vec()?;
            Ok(format!("{:.1}", column.into_iter().fold(0.0, f32::max)))
        };
        table.row(&[
            &name,
            &format!("{:.3}", means[at]),
            &format!("{:.2}", scales[at]),
            &greatest(train)?,
            &greatest(&scaled_train)?,
        ]);
    }
    println!("{table}");
    Ok((scaled_train, scaled_test))
}

pub fn neighbours((train, test): &Split, scaled: &Split, k: usize) -> Result<()> {
    section("Nearest neighbours");
    // ANCHOR: knn
    let model = Knn::fit(train, k)?;
    let predictions = model.predict(&test.features)?;
    let score = model.score(test)?;
    // ANCHOR_END: knn
    let points = train.features.to_vec()?;
    let queries = test.features.to_vec()?;
    let on_cpu = queries.chunks(64).map(|query| vote_on_cpu(query, &points, &train.labels, k));
    let clear: Vec<_> = on_cpu
        .zip(&predictions)
        .filter_map(|(cpu, prediction)| Some(cpu? == *prediction))
        .collect();
    ensure!(clear.iter().all(|agrees| *agrees), "a prediction differs from the CPU's");
    println!("with k = {k}, it gets {} of the test set right", percent(score));
    println!("on scaled pixels, {}", percent(Knn::fit(&scaled.0, k)?.score(&scaled.1)?));
    println!("ok: all {} predictions that rest on no tie match the CPU's", clear.len());
    section("Which digits it confuses");
    println!("{}", Confusion::new(&test.labels, &predictions).table(&test.classes, &test.classes));
    Ok(())
}

/// Nothing, if two points tie for the last place.
fn vote_on_cpu(query: &[f32], points: &[f32], labels: &[u32], k: usize) -> Option<u32> {
    let distance =
        |point: &[f32]| query.iter().zip(point).map(|(q, p)| (q - p).powi(2)).sum::<f32>() as u32;
    let mut all: Vec<_> = points.chunks(64).map(distance).zip(labels).collect();
    all.sort_unstable();
    let against = |class: &u32| all[..k].iter().filter(|(_, label)| *label != class).count();
    (0..10).min_by_key(against).filter(|_| all[k - 1].0 != all[k].0)
}

pub fn clusters(all: &Dataset) -> Result<()> {
    section("Clusters");
    // ANCHOR: kmeans
    let model = KMeans::fit(&all.features, 10, 1)?;
    let clusters = model.predict(&all.features)?;
    // ANCHOR_END: kmeans
    let mut table = Table::new(&["round", "inertia"]);
    let rounds = model.history.len();
    for round in (0..rounds).filter(|round| *round < 4 || round + 2 >= rounds) {
        table.row(&[&(round + 1), &grouped(model.history[round] as u64)]);
    }
    let points = all.features.to_vec()?;
    let centroids = model.centres.to_vec()?;
    for (cluster, centroid) in (0..).zip(centroids.chunks(64)) {
        let own = || points.chunks(64).zip(&clusters).filter(|(_, own)| **own == cluster);
        let mean =
            |at: usize| own().map(|(point, _)| point[at]).sum::<f32>() / own().count() as f32;
        ensure!(
            (0..64).all(|at| (mean(at) - centroid[at]).abs() < 1e-4),
            "centroid {cluster} is not its points' mean"
        );
    }
    drawing::save_digits(&centroids, Path::new("centres.png"))?;
    println!(
        "{table}\nok: on the CPU too, each centroid is the mean of its points\nsaved the centroids as centres.png"
    );
    section("What is in each cluster");
    let names: Vec<String> = ('A'..='J').map(String::from).collect();
    println!("{}", Confusion::new(&all.labels, &clusters).table(&all.classes, &names));
    Ok(())
}

pub fn check_a_gradient(train: &Dataset) -> Result<()> {
    section("Checking a gradient");
    let device = train.features.device();
    let batch = train.take(&[0, 1, 2, 3, 4, 5, 6, 7])?;
    let features = batch.features.view();
    let labels = batch.features.stream().clone_htod(&batch.labels)?;
    let mut network = Network::new(device, [64, 32, 10], 1)?;
    let (_, gradient) = network.gradient(&features, &labels)?;
    let gradient = gradient.hidden.weights.to_vec()?;
    let weights = network.hidden.weights.to_vec()?;
    let mut table = Table::new(&["weight", "by back-propagation", "by finite differences"]);
    for at in [330, 700, 1161, 1900] {
        // ANCHOR: nudge
        const NUDGE: f32 = 0.002;
        // The mean loss, with weight number `at` moved by `nudge`.
        let mut loss_with = |nudge: f32| {
            let mut nudged = weights.clone();
            nudged[at] += nudge;
            network.hidden.weights = Array::from_slice(device, &[64, 32], &nudged)?;
            let (losses, _) = network.gradient(&features, &labels)?;
            losses.mean()
        };
        let rise = loss_with(NUDGE)? - loss_with(-NUDGE)?;
        let measured = rise / f64::from(2.0 * NUDGE);
        // ANCHOR_END: nudge
        let derived = f64::from(gradient[at]);
        ensure!(
            (measured - derived).abs() < 2e-4,
            "weight {at} has the gradient {measured}, not {derived}"
        );
        table.row(&[&at, &format!("{derived:.4}"), &format!("{measured:.4}")]);
    }
    println!("{table}\nok: they agree");
    Ok(())
}

pub fn network((train_set, test): &Split) -> Result<()> {
    section("Training a network");
    let (trained, log) = test.features.device().logged(|| train(train_set, Training::default()));
    let (network, losses) = trained?;
    let mut table = Table::new(&["epoch", "loss"]);
    for epoch in [1, 2, 5, 10, losses.len()] {
        table.row(&[&epoch, &format!("{:.3}", losses[epoch - 1])]);
    }
    drawing::save_losses(&losses, Path::new("loss.svg"))?;
    println!("{table}\ntraining: {}\nsaved the curve as loss.svg", traffic(&log));
    section("Scoring the network");
    let seen = network.score(train_set)?;
    let unseen = network.score(test)?;
    println!(
        "it gets {} of the training set right, and {} of the test set\n",
        percent(seen),
        percent(unseen)
    );
    let predictions = network.predict(&test.features)?;
    println!("{}", Confusion::new(&test.labels, &predictions).table(&test.classes, &test.classes));
    Ok(())
}
