//! Doubling the same numbers with launches of many shapes.

use anyhow::Result;
use course::experiment::{Experiment, Trial};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::{Buffer, LaunchConfig};

const BLOCK: u32 = 256;

/// A thread for each number, in blocks of nine sizes.
pub const BLOCKS: Experiment = Experiment {
    name: "blocks",
    sizes: (50_000, 1 << 26),
    bytes: |len| 8 * len,
    columns: &[],
    run: blocks,
};

/// A grid-stride loop, under grids of four sizes.
pub const GRIDS: Experiment = Experiment { name: "grids", run: grids, ..BLOCKS };

/// Numbers on the device, room for their doubles, and the CPU's answer.
fn prepare(trial: &mut Trial, len: usize) -> Result<(Buffer<f32>, Buffer<f32>, Vec<f32>)> {
    let input = ops::random_uniform(&trial.stream, 1, len)?;
    let output = trial.stream.alloc(len)?;
    Ok((input, output, host_vec(len, |i| 2.0 * ops::uniform(1, i as u64))?))
}

fn blocks(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let threads = u32::try_from(len)?;
    let (input, mut output, expected) = prepare(trial, len)?;
    trial.describe(format!("{} numbers", grouped(len as u64)));
    // ANCHOR: sweep
    for block in [16, 32, 64, 96, 128, 256, 512, 768, 1024] {
        let config = LaunchConfig::new(threads.div_ceil(block), block);
        // SAFETY: `output` is as long as `input`.
        let launch = |output: &mut Buffer<f32>| unsafe {
            kernels::first::double(stream, config, &input, output)
        };
        let name = format!("{block}-threads");
        trial.compare((&name, Work::Bytes(8 * len)), (&mut output, &expected), launch)?;
    }
    // ANCHOR_END: sweep
    Ok(())
}

fn grids(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let (input, mut output, expected) = prepare(trial, len)?;
    let multiprocessors = stream.device().properties().multiprocessors;
    let all_blocks = u32::try_from(len.div_ceil(BLOCK as usize))?;
    let numbers = grouped(len as u64);
    trial.describe(format!(
        "{numbers} numbers, blocks of {BLOCK} and {multiprocessors} multiprocessors"
    ));
    // ANCHOR: grids
    for (name, config) in [
        ("one-block", LaunchConfig::new(1, BLOCK)),
        ("one-for-each-multiprocessor", LaunchConfig::new(multiprocessors, BLOCK)),
        ("enough-to-fill-the-device", ops::filling(stream, len, BLOCK)),
        ("a-thread-for-each-number", LaunchConfig::new(all_blocks, BLOCK)),
    ] {
        // SAFETY: `output` is as long as `input`.
        let launch = |output: &mut Buffer<f32>| unsafe {
            kernels::sizing::double_strided(stream, config, &input, output)
        };
        trial.compare((name, Work::Bytes(8 * len)), (&mut output, &expected), launch)?;
    }
    // ANCHOR_END: grids
    Ok(())
}
