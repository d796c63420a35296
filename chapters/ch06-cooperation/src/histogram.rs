//! Counting how often each byte occurs.

use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::{Buffer, Stream};
use kernels::histogram::{in_global, in_shared};

pub const LADDER: Experiment = Experiment {
    name: "histogram",
    sizes: (1 << 18, 1 << 28),
    bytes: |len| 2 * len,
    columns: &[columns::LOADS, columns::ATOMICS],
    run: ladder,
};

// ANCHOR: cpu
fn histogram_on_cpu(bytes: &[u8]) -> [u32; 256] {
    let mut counts = [0; 256];
    for &byte in bytes {
        counts[usize::from(byte)] += 1;
    }
    counts
}
// ANCHOR_END: cpu

fn count_in_shared(
    stream: &Stream,
    bytes: &Buffer<u8>,
    counts: &mut Buffer<u32>,
) -> gpu::Result<()> {
    // ANCHOR: launch
    stream.memset_zeros(counts)?; // the kernel only adds, so start from zero
    let config = ops::filling(stream, bytes.len(), 256);
    // SAFETY: the blocks have 256 threads.
    unsafe { in_shared(stream, config, bytes, counts) }
    // ANCHOR_END: launch
}

fn ladder(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let work = Work::Bytes(len);
    let mut counts = stream.alloc(256)?;
    let bytes = host_vec(len, |i| (256.0 * ops::uniform(1, i as u64)) as u8)?;
    let input = stream.clone_htod(&bytes)?;
    let expected = histogram_on_cpu(&bytes);
    trial.describe(format!("{} random bytes", grouped(len as u64)));
    trial.compare(("global", work), (&mut counts, &expected), |counts| {
        stream.memset_zeros(counts)?;
        // SAFETY: the launch is along x.
        unsafe { in_global(stream, ops::covering(len, 256, 256), &input, counts) }
    })?;
    trial.compare(("shared", work), (&mut counts, &expected), |counts| {
        count_in_shared(stream, &input, counts)
    })?;
    trial.compare(("tuned", work), (&mut counts, &expected), |counts| {
        ops::histogram_into(stream, &input, counts)
    })?;
    trial.copy(&input)
}
