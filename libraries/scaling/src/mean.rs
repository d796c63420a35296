//! The mean of an array that is never all in one place.

use crate::{Cluster, Worker};
use anyhow::{Result, ensure};
use arrays::Array;
use ops::uniform;

/// The longest that a [`Chunked`] may be.
pub const MOST_NUMBERS: usize = 1_000_000_000_000;

// ANCHOR: mean
/// Random numbers in [0, 1), as a recipe: chunk c is made from the seed c, wherever it is wanted.
#[derive(Debug, Clone, Copy)]
pub struct Chunked {
    /// How many numbers there are.
    pub len: usize,
    /// How many make one chunk.
    pub chunk: usize,
}

impl Chunked {
    /// Their mean, with each worker summing its share of the chunks.
    pub fn mean(self, cluster: &Cluster) -> Result<f64> {
        ensure!(
            self.len <= MOST_NUMBERS && self.chunk > 0,
            "a chunked array has up to {MOST_NUMBERS} numbers, in chunks of one or more"
        );
        let totals = cluster.sum(|part, worker| {
            let (mut sum, mut count) = (0.0, 0);
            for number in part.share(self.len.div_ceil(self.chunk)) {
                let (seed, len) = (number as u64, self.chunk.min(self.len - number * self.chunk));
                sum += match worker {
                    Worker::Device(device) => Array::random(device, &[len], seed)?.sum()?,
                    Worker::Cpu => (0..len as u64).map(|i| f64::from(uniform(seed, i))).sum(),
                };
                count += len;
            }
            Ok(vec![sum, count as f64])
        })?;
        Ok(totals[0] / totals[1])
    }
}
// ANCHOR_END: mean
