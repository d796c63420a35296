//! `state` is a row of n numbers, and `rule` is an n×n matrix. One step replaces `state` with
//! `state` times `rule`. Return `state` after `steps` steps.
//!
//! As given, the code gives the right answer, but copies far more than it needs to. Get it down to three
//! copies, however many steps there are: `state` out, `rule` out, and the result back.
//!
//! With `state` = `[1, 0]`, `rule` = `[1, 1, 0, 1]` and 3 steps, the result is `[1, 3]`.

use gpu::{Result, Stream};
use ops::Shape;

/// Gives `state` after it has been multiplied by `rule` so many times.
pub fn hidden_copy(stream: &Stream, state: &[f32], rule: &[f32], steps: u32) -> Result<Vec<f32>> {
    // A row of n numbers, times an n×n matrix.
    let n = state.len();
    let shape = Shape::new(1, n, n);

    // TODO: this loop looks innocent.
    let mut state = state.to_vec();
    for _ in 0..steps {
        state = multiply(stream, &state, rule, shape)?;
    }
    Ok(state)
}

/// Gives the matrix product of `a` and `b`.
fn multiply(stream: &Stream, a: &[f32], b: &[f32], shape: Shape) -> Result<Vec<f32>> {
    let device_a = stream.clone_htod(a)?;
    let device_b = stream.clone_htod(b)?;
    let product = ops::matmul(stream, &device_a, &device_b, shape)?;
    stream.clone_dtoh(&product)
}
