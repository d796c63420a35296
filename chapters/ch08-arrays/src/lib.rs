//! Chapter 8's experiments, which the benchmarks run too. Its library is [`arrays`].

pub mod experiments;

pub use experiments::ALL as EXPERIMENTS;

// Programs written against the release look for these here.
pub use arrays::*;
