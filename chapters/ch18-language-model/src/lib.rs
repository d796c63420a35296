//! Chapter 18's sections, and its talking program. The benchmarks run its experiments too.

pub mod by_hand;
pub mod perplexity;
pub mod published;
pub mod speed;
pub mod talk;
pub mod yours;

use course::experiment::Experiment;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 3] = [speed::READING, speed::WRITING, speed::TIMELINE];
