//! Matrix products to practise on, with quick ways to check an answer.

#![warn(missing_docs)]

pub mod gram;
mod problem;

pub use problem::Problem;
