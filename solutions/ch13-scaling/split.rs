//! Each edge is worked out by one formula, so one share ends exactly where the next begins, and the
//! last ends at `len`. Multiplying before dividing spreads the remainder. Each rank of an MPI job
//! can work out its own share this way, without a word to the others.

use gpu::{Buffer, Device, Result};

pub fn split(devices: &[Device], numbers: &[f32]) -> Result<Vec<Buffer<f32>>> {
    let (len, parts) = (numbers.len(), devices.len());
    let edge = |part: usize| len * part / parts;
    let upload = |part: usize| {
        devices[part].default_stream().clone_htod(&numbers[edge(part)..edge(part + 1)])
    };
    (0..parts).map(upload).collect()
}
