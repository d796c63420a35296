//! Work that is shared among devices, and among processes.
//!
//! Every job has one pattern: each worker boils its own part down to a small summary, and only the
//! summaries travel.

#![warn(missing_docs)]

pub mod cluster;
pub mod group_by;
pub mod kmeans;
pub mod mean;
#[cfg(feature = "mpi")]
mod ranks;
#[cfg(not(feature = "mpi"))]
#[path = "no_ranks.rs"]
mod ranks;

pub use cluster::{Cluster, Part, Worker};
