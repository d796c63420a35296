//! A linear model guesses `x.dot(w)`, where `x` has a row for each of n examples, and `w` and `y`
//! are single columns. Its loss is the mean of the squared errors, and the **gradient** of that
//! loss, which is its slope along each weight, is 2/n · xᵀ·(x·w − y).
//!
//! Move `w` against the gradient, by `rate` times it. Copy nothing between the host and the device.
//!
//! With x = `[[1], [2]]`, y = `[[2], [4]]`, w = `[[0]]` and a rate of 0.1, `w` becomes `[[1]]`.

use anyhow::Result;
use arrays::Array;

/// Moves the weights `w` one step against the gradient.
pub fn gradient_step(x: &Array, y: &Array, w: &mut Array, rate: f32) -> Result<()> {
    let n = x.shape()[0] as f32;
    // TODO: work out the errors, then the gradient, and then change `w`.
    Ok(())
}
