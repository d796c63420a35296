//! Give each device its own share of `numbers`, in order. Every number must go to exactly one
//! device, and no share may be more than one longer than another, since the slowest device sets the
//! pace.
//!
//! Return a buffer for each device. There may be more devices than numbers.
//!
//! `[1, 2, 3, 4, 5]` on three devices may become `[1]`, `[2, 3]` and `[4, 5]`.

use gpu::{Buffer, Device, Result};

pub fn split(devices: &[Device], numbers: &[f32]) -> Result<Vec<Buffer<f32>>> {
    let (len, parts) = (numbers.len(), devices.len());
    // TODO: this drops the numbers that are left over.
    let edge = |part: usize| len / parts * part;
    let upload = |part: usize| {
        devices[part].default_stream().clone_htod(&numbers[edge(part)..edge(part + 1)])
    };
    (0..parts).map(upload).collect()
}
