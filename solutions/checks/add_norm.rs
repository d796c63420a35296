use anyhow::{Context, Result};
use gpu::Arg;
use judge::technique::reads_at_most;
use judge::{Answer, Case, expect_values, random};

const EPSILON: f64 = 1e-5;

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    let small = [(2, 3), (1, 1), (5, 31), (7, 33), (67, 576), (5, 1009), (3, 1024), (0, 5)];
    for (rows, width) in answer.trial.sizes(small, (16_384, 1024)) {
        let [before, change] = [1, 2].map(|seed| numbers(seed, rows, width));
        let gain = random(3, width, -2.0..2.0);
        let sums: Vec<f32> = before.iter().zip(&change).map(|(a, b)| a + b).collect();
        let expected: Vec<f32> = sums.chunks(width).flat_map(|row| norm(row, &gain)).collect();

        let residual = stream.clone_htod(&before)?;
        let change = stream.clone_htod(&change)?;
        let gain = stream.clone_htod(&gain)?;
        let output = stream.alloc(rows * width)?;
        let case = Case {
            given: format!("{rows} row(s) of {width}"),
            tolerance: 1e-4,
            columns: Some(width),
            ..Case::list(32 * rows, 128)
        };
        let arguments = [
            Arg::pointer(&residual),
            Arg::slice(&change),
            Arg::slice(&gain),
            Arg::pointer(&output),
        ];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let advice = "keep a lane's sums in an array until the row's scale is known";
            reads_at_most(seen, 3 * rows * width.next_multiple_of(32), advice)
        })?;
        // Each timed run adds the change again.
        if !answer.trial.is_timing() {
            expect_values(&sums, &stream.clone_dtoh(&residual)?, 0.0)
                .context("the output is right, but in `residual`,")
                .with_context(|| format!("with {case}:"))?;
        }
    }
    Ok(())
}

/// Some rows are large, some so small that the epsilon matters, and some all zeros.
fn numbers(seed: usize, rows: usize, width: usize) -> Vec<f32> {
    let mut numbers = random(seed, rows * width, -2.0..3.0);
    for (row, size) in numbers.chunks_mut(width).zip([1.0, 300.0, 1e-3, 0.0].into_iter().cycle()) {
        row.iter_mut().for_each(|number| *number *= size);
    }
    numbers
}

fn norm(row: &[f32], gain: &[f32]) -> Vec<f32> {
    let squares: f64 = row.iter().map(|sum| f64::from(*sum).powi(2)).sum();
    let root = (squares / row.len() as f64 + EPSILON).sqrt();
    row.iter().zip(gain).map(|(sum, gain)| (f64::from(sum * gain) / root) as f32).collect()
}
