//! The copies hid in a helper that took and returned host data, so every call made three. A
//! function's types give it away: `&[f32]` and `Vec<f32>` are on the host, `Buffer<f32>` is not.
//! Copy once before the loop and once after it, and let the loop see only buffers.

use gpu::{Result, Stream};
use ops::Shape;

/// Gives `state` after it has been multiplied by `rule` so many times.
pub fn hidden_copy(stream: &Stream, state: &[f32], rule: &[f32], steps: u32) -> Result<Vec<f32>> {
    // A row of n numbers, times an n×n matrix.
    let n = state.len();
    let shape = Shape::new(1, n, n);

    let device_rule = stream.clone_htod(rule)?;
    let mut device_state = stream.clone_htod(state)?;
    for _ in 0..steps {
        device_state = ops::matmul(stream, &device_state, &device_rule, shape)?;
    }
    stream.clone_dtoh(&device_state)
}
