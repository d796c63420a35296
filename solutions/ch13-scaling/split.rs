//! Each edge is worked out by one formula, so one share ends exactly where the next begins, and the
//! last ends at `len`. Multiplying before dividing spreads the remainder. Each rank of an MPI job
//! can work out its own share this way, without a word to the others.

use gpu::{Buffer, Device, Result};

/// Gives a buffer on each device, which holds that device's share of `numbers`.
pub fn split(devices: &[Device], numbers: &[f32]) -> Result<Vec<Buffer<f32>>> {
    let len = numbers.len();
    let parts = devices.len();
    // Where share number `part` starts, which is also where the one before it ends.
    let edge = |part: usize| len * part / parts;

    let mut buffers = Vec::new();
    for part in 0..parts {
        let share = &numbers[edge(part)..edge(part + 1)];
        let stream = devices[part].default_stream();
        buffers.push(stream.clone_htod(share)?);
    }
    Ok(buffers)
}
