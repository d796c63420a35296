use anyhow::{Result, anyhow};
use gpu::{Buffer, Stream};
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use judge::{Trial, expect_close, random};

type Logistic =
    fn(&Stream, &Buffer<f32>, &Buffer<f32>, usize, f32, u32) -> gpu::Result<Buffer<f32>>;

const NOT_ROUNDING: &str =
    "that is more than rounding. If it is close, can a weight move before every error is known?";

pub fn check(trial: &Trial, answer: Logistic) -> Result<()> {
    let stream = &trial.default_stream();
    let small = [(2, 1, 1), (1, 3, 2), (5, 2, 0), (33, 32, 2), (257, 3, 12), (8209, 5, 2)];
    for (n, features, steps) in trial.sizes(small, (1 << 20, 16, 10)) {
        let x = random(1, n * features, -2.0..2.0);
        let truth = random(2, features, -1.0..1.0);
        let noise = random(3, n, -0.5..0.5);
        let answers = scores(&x, &truth).into_iter().zip(noise);
        let y: Vec<f32> = answers.map(|(score, noise)| f32::from(score + noise > 0.0)).collect();
        let rate = 0.5 + 0.1 * steps as f32;
        let expected =
            (0..steps).fold(vec![0.0; features], |weights, _| step(&x, &y, &weights, rate));
        // A million small changes to one `f32` lose some digits.
        let tolerance = if trial.is_timing() { 1e-2 } else { 5e-4 };
        let x = stream.clone_htod(&x)?;
        let y = stream.clone_htod(&y)?;
        trial.case(
            &format!("{n} example(s) of {features} feature(s), for {steps} step(s)"),
            || answer(stream, &x, &y, features, rate, steps),
            |weights, _| {
                expect_close(&expected, &stream.clone_dtoh(&weights)?, tolerance)
                    .map_err(|wrong| anyhow!("in the weights, {wrong}\nhelp: {NOT_ROUNDING}"))
            },
            |seen| at_most(seen, &BYTES_COPIED, 0),
        )?;
    }
    Ok(())
}

fn scores(x: &[f32], weights: &[f32]) -> Vec<f32> {
    let mut scores = vec![0.0; x.len() / weights.len()];
    for (feature, weight) in x.chunks(scores.len()).zip(weights) {
        for (score, x) in scores.iter_mut().zip(feature) {
            *score += weight * x;
        }
    }
    scores
}

fn step(x: &[f32], y: &[f32], weights: &[f32], rate: f32) -> Vec<f32> {
    let error = |(score, y): (f32, &f32)| 1.0 / (1.0 + (-score).exp()) - y;
    let errors: Vec<f32> = scores(x, weights).into_iter().zip(y).map(error).collect();
    let moved = |(feature, weight): (&[f32], &f32)| {
        let sum: f64 = feature.iter().zip(&errors).map(|(x, error)| f64::from(x * error)).sum();
        weight - rate * (sum / y.len() as f64) as f32
    };
    x.chunks(y.len()).zip(weights).map(moved).collect()
}
