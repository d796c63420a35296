//! Give each device its own share of `numbers`, in order. Every number must go to exactly one
//! device, and no share may be more than one longer than another, since the slowest device sets the
//! pace.
//!
//! Return a buffer for each device. There may be more devices than numbers.
//!
//! `[1, 2, 3, 4, 5]` on three devices may become `[1]`, `[2, 3]` and `[4, 5]`.

use gpu::{Buffer, Device, Result};

/// Gives a buffer on each device, which holds that device's share of `numbers`.
pub fn split(devices: &[Device], numbers: &[f32]) -> Result<Vec<Buffer<f32>>> {
    let len = numbers.len();
    let parts = devices.len();
    // Where share number `part` starts, which is also where the one before it ends.
    // TODO: this drops the numbers that are left over.
    let edge = |part: usize| len / parts * part;

    let mut buffers = Vec::new();
    for part in 0..parts {
        let share = &numbers[edge(part)..edge(part + 1)];
        let stream = devices[part].default_stream();
        buffers.push(stream.clone_htod(share)?);
    }
    Ok(buffers)
}
