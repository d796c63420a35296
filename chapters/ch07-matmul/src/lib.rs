//! Chapter 7's sections. The benchmarks run its experiments too.

pub mod ladder;
pub mod roofline;
pub mod shapes;
pub mod symmetry;

pub use products::Problem;

use course::experiment::Experiment;

pub const EXPERIMENTS: [Experiment; 4] =
    [roofline::ROOFS, ladder::LADDER, shapes::SIZES, symmetry::SYMMETRY];
