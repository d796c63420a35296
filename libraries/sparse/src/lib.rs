//! Sparse matrices, and graphs, which are the same thing.

#![warn(missing_docs)]

mod csr;
pub mod made_up;
mod matrix;
pub mod rank;
pub mod search;

pub use csr::{Csr, MOST_STEPS};
pub use matrix::Matrix;
