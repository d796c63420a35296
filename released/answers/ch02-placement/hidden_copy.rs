//! The copies hid in a helper that took and returned host data, so every call made three. A
//! function's types give it away: `&[f32]` and `Vec<f32>` are on the host, `Buffer<f32>` is not.
//! Copy once before the loop and once after it, and let the loop see only buffers.

use gpu::{Result, Stream};
use ops::Shape;

pub fn hidden_copy(stream: &Stream, state: &[f32], rule: &[f32], steps: u32) -> Result<Vec<f32>> {
    let shape = Shape::new(1, state.len(), state.len());

    let device_rule = stream.clone_htod(rule)?;
    let mut state = stream.clone_htod(state)?;
    for _ in 0..steps {
        state = ops::matmul(stream, &state, &device_rule, shape)?;
    }
    stream.clone_dtoh(&state)
}
