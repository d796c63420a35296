//! Chapter 16's sections. The benchmarks run its experiments too.

pub mod graphs;
pub mod layouts;
pub mod links;
pub mod own_file;
pub mod products;

use course::experiment::Experiment;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 4] =
    [products::MESH, products::EVEN, products::POWER_LAW, graphs::SEARCH];
