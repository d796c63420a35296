//! The mean of an array that is never all in one place.

use crate::{Cluster, Part, Worker};
use anyhow::{Result, ensure};
use arrays::Array;
use ops::uniform;

/// The longest that a [`Chunked`] may be.
pub const MOST_NUMBERS: usize = 1_000_000_000_000;

// ANCHOR: chunked
/// Random numbers in [0, 1), as a recipe: chunk c is made from the seed c, wherever it is wanted.
#[derive(Debug, Clone, Copy)]
pub struct Chunked {
    /// How many numbers there are.
    pub len: usize,
    /// How many make one chunk.
    pub chunk: usize,
}
// ANCHOR_END: chunked

impl Chunked {
    /// Their mean, with each worker summing its share of the chunks.
    pub fn mean(self, cluster: &Cluster) -> Result<f64> {
        ensure!(
            self.len <= MOST_NUMBERS && self.chunk > 0,
            "a chunked array has up to {MOST_NUMBERS} numbers, in chunks of one or more"
        );
        // ANCHOR: mean
        let totals = cluster.sum(|part, worker| self.summarise(part, worker))?;
        let sum = totals[0];
        let count = totals[1];
        Ok(sum / count)
        // ANCHOR_END: mean
    }

    // ANCHOR: summarise
    /// One worker's summary: the sum of its chunks, and how many numbers they had.
    fn summarise(self, part: Part, worker: &Worker) -> Result<Vec<f64>> {
        let chunks = self.len.div_ceil(self.chunk);
        let mut sum = 0.0;
        let mut count = 0;
        for number in part.share(chunks) {
            let start = number * self.chunk;
            // The last chunk may be short.
            let len = self.chunk.min(self.len - start);
            sum += sum_of_chunk(worker, number as u64, len)?;
            count += len;
        }
        Ok(vec![sum, count as f64])
    }
    // ANCHOR_END: summarise
}

// ANCHOR: sum_of_chunk
/// Makes `len` random numbers from `seed`, on the worker, and adds them up there.
fn sum_of_chunk(worker: &Worker, seed: u64, len: usize) -> Result<f64> {
    match worker {
        Worker::Device(device) => {
            let numbers = Array::random(device, &[len], seed)?;
            Ok(numbers.sum()?)
        }
        Worker::Cpu => Ok((0..len as u64).map(|i| f64::from(uniform(seed, i))).sum()),
    }
}
// ANCHOR_END: sum_of_chunk
