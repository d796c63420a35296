//! Transposing a matrix, from the plain way to the speed of a copy.

use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::LaunchConfig;
use kernels::transpose::{naive, padded, tiled};

/// The four transposes, and a copy to compare them with.
pub const LADDER: Experiment = Experiment {
    name: "transpose",
    sizes: (256 * 256, 8192 * 8192),
    bytes: |len| 12 * len,
    columns: &[columns::LOAD_SECTORS, columns::STORE_SECTORS, columns::WAVEFRONTS],
    run: ladder,
};

fn ladder(trial: &mut Trial, size: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let n = size.isqrt();
    let input = ops::random_uniform(stream, 1, n * n)?;
    let mut output = stream.alloc(n * n)?;
    let expected = host_vec(n * n, |i| ops::uniform(1, (i % n * n + i / n) as u64))?;
    let work = Work::Bytes(8 * n * n);
    trial.describe(format!("a matrix of {0}×{0}", grouped(n as u64)));
    let side = n as u32;
    trial.compare(("naive", work), (&mut output, &expected), |output| {
        // ANCHOR: naive
        let for_each_element = LaunchConfig::new((side.div_ceil(32), side.div_ceil(8)), (32, 8));
        // SAFETY: both buffers are n×n, and the launch covers them.
        unsafe { naive(stream, for_each_element, &input, output, n, n) }
        // ANCHOR_END: naive
    })?;
    trial.compare(("tiled", work), (&mut output, &expected), |output| {
        // ANCHOR: tiled
        let for_each_tile = LaunchConfig::new((side.div_ceil(32), side.div_ceil(32)), (32, 8));
        // SAFETY: both buffers are n×n, and there is a block for each tile.
        unsafe { tiled(stream, for_each_tile, &input, output, n, n) }
        // ANCHOR_END: tiled
    })?;
    trial.compare(("padded", work), (&mut output, &expected), |output| {
        let for_each_tile = LaunchConfig::new((side.div_ceil(32), side.div_ceil(32)), (32, 8));
        // SAFETY: as for `tiled`.
        unsafe { padded(stream, for_each_tile, &input, output, n, n) }
    })?;
    trial.compare(("tuned", work), (&mut output, &expected), |output| {
        ops::transpose_into(stream, &input, output, (n, n))
    })?;
    trial.copy(&input)
}
