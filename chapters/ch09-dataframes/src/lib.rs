//! Chapter 9's experiments, which the benchmarks run too. Its library is [`dataframes`].

pub mod experiments;

pub use experiments::ALL as EXPERIMENTS;

// Programs written against the release look for these here.
pub use csv_file as csv;
pub use dataframes::*;
