//! Chapter 14's sections. The benchmarks run its experiment too.
//!
//! Only `twins`, which launches earlier chapters' kernels, has any `unsafe`.

pub mod blocks;
pub mod launches;
pub mod lists;
pub mod mistakes;
pub mod on_cpu;
pub mod streams;
pub mod twins;

use course::experiment::Experiment;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 1] = [twins::TWINS];
