#[path = "common/attending.rs"]
mod attending;

use anyhow::Result;
use attending::{log_total, streams_at_most};
use gpu::Arg;
use judge::{Answer, Case, random, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    let small = [(2, 3), (1, 1), (5, 31), (7, 33), (67, 257), (6, 1009), (2, 50_257), (0, 5)];
    for (rows, width) in answer.trial.sizes(small, (4096, 4099)) {
        let logits = logits(rows, width);
        let targets = random_whole(2, rows, 0..width as u32);
        let loss = |(row, target): (&[f32], &u32)| {
            let row: Vec<f64> = row.iter().map(|logit| f64::from(*logit)).collect();
            (log_total(&row) - row[*target as usize]) as f32
        };
        let expected: Vec<f32> = logits.chunks(width).zip(&targets).map(loss).collect();

        let logits = answer.stream.clone_htod(&logits)?;
        let targets = answer.stream.clone_htod(&targets)?;
        let losses = answer.stream.alloc(rows)?;
        let given = format!("{rows} row(s) of {width} logit(s)");
        let case = Case { given, margin: 5e-3, ..Case::list(32 * rows, 128) };
        let arguments =
            [Arg::slice(&logits), Arg::slice(&targets), Arg::value(width), Arg::pointer(&losses)];
        answer.run(&case, &arguments, &losses, &expected, |seen| {
            let advice = "keep the greatest so far, and correct the total whenever that rises";
            // Every lane may read the target, and its logit.
            streams_at_most(seen, rows * (width.next_multiple_of(32) + 2 * 32), advice)
        })?;
    }
    Ok(())
}

/// Rows take turns to be small, to rise steeply, to be all very low, to rise gently from a
/// height, and to fall steeply.
fn logits(rows: usize, width: usize) -> Vec<f32> {
    let slopes = [(0.0, 0.0), (-1000.0, 3000.0), (-2000.0, 0.0), (900.0, 9.0), (1500.0, -2500.0)];
    let mut logits = random(1, rows * width, -4.0..4.0);
    for (row, (first, rise)) in logits.chunks_mut(width).zip(slopes.into_iter().cycle()) {
        for (column, logit) in row.iter_mut().enumerate() {
            *logit += first + rise * column as f32 / width as f32;
        }
    }
    logits
}
