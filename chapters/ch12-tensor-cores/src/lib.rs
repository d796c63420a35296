//! Chapter 12's sections. The benchmarks run its experiments too.

pub mod formats;
pub mod ladder;
pub mod tile;

use course::experiment::Experiment;

/// The experiments that are timed.
pub const EXPERIMENTS: [Experiment; 3] = [ladder::F16, ladder::BF16, ladder::BF16_LARGE];
