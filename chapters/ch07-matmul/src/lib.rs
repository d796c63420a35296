//! Chapter 7's sections. The benchmarks run its experiments too.

pub mod kinds;
pub mod ladder;
pub mod roofline;
pub mod shapes;
pub mod symmetry;

pub use products::Problem;

use course::experiment::Experiment;

pub const EXPERIMENTS: [Experiment; 4] =
    [roofline::ROOFS, ladder::LADDER, shapes::SIZES, symmetry::SYMMETRY];
/// That list's length is released, so these have a list of their own.
pub const MORE_EXPERIMENTS: &[Experiment] = &[kinds::ONE_ROW, kinds::LONG_K];
