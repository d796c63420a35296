//! Chapter 5's sections. The benchmarks run its experiments too.

pub mod access;
pub mod copies;
pub mod ownership;
pub mod shared;
pub mod transpose;

use course::experiment::Experiment;

/// Everything that the chapter times.
pub const EXPERIMENTS: [Experiment; 7] = [
    copies::DIRECTIONS,
    copies::PIECES,
    copies::STEPS,
    access::STRIDES,
    access::LAYOUTS,
    access::ADD,
    transpose::LADDER,
];
