//! `ranks.rs`, for a build without MPI.

use anyhow::{Result, bail};

/// There is no such value.
pub enum Ranks {}

impl Ranks {
    pub fn start() -> Result<Self> {
        bail!(
            "mpirun started this program, but it was built without MPI. Install Open MPI, and then \
             build it with `cargo build -p ch13-scaling --features mpi`"
        )
    }

    pub fn place(&self) -> (usize, usize) {
        match *self {}
    }

    pub fn abort(&self) {}

    pub fn sum(&self, _: &[f64]) -> Vec<f64> {
        match *self {}
    }

    pub fn gather(&self, _: &[u8]) -> Result<Vec<Vec<u8>>> {
        match *self {}
    }
}
