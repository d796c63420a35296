//! Chapter 4's sections. The benchmarks run its experiments too.

pub mod blur;
pub mod grids;
pub mod occupancy;
pub mod sweeps;
pub mod uneven;

pub use pictures as picture;

use course::experiment::Experiment;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 5] =
    [sweeps::BLOCKS, sweeps::GRIDS, uneven::TAIL, uneven::DIVERGENCE, blur::SHAPES];
