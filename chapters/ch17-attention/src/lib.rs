//! Chapter 17's sections. The benchmarks run its experiments too.

pub mod by_hand;
pub mod ladder;
pub mod rows;

use anyhow::Result;
use course::experiment::Experiment;
use rayon::prelude::*;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 7] = [
    rows::PASSES,
    rows::SOFTMAX,
    rows::LAYER_NORM,
    rows::RMS_NORM,
    ladder::LADDER,
    ladder::PORTABLE,
    ladder::HOPPER,
];

/// Seeded numbers from −2 to 2, in steps of 1/64. Both `f16` and `bf16` hold each exactly.
fn random(seed: u64, len: usize) -> Result<Vec<f32>> {
    let mut numbers = course::host_vec(len, |_| 0.0)?;
    numbers.par_iter_mut().enumerate().for_each(|(i, number)| {
        *number = (256.0 * ops::uniform(seed, i as u64)).floor() / 64.0 - 2.0;
    });
    Ok(numbers)
}

/// Up to 50 of so many `rows`, with the first and the last. The CPU would take too long over them all.
fn some_of(rows: usize) -> Vec<usize> {
    let mut chosen: Vec<usize> = (0..50).map(|i| i * (rows - 1) / 49).collect();
    chosen.dedup();
    chosen
}
