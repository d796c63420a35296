//! It is two products and two element-wise steps, all queued and none waited for. The rate and 2/n
//! are multiplied on the host, where they are one number, and applied to xᵀ·errors. That has a
//! number for each weight, and so is far shorter than the errors.

use anyhow::Result;
use arrays::Array;

/// Moves the weights `w` one step against the gradient.
pub fn gradient_step(x: &Array, y: &Array, w: &mut Array, rate: f32) -> Result<()> {
    let n = x.shape()[0] as f32;
    let guesses = x.dot(w)?;
    let errors = (&guesses - y)?;

    // This is the gradient but for its 2/n, which goes in with the rate.
    let unscaled_gradient = x.t().dot(&errors)?;
    let scale = rate * 2.0 / n;
    let step = (&unscaled_gradient * scale)?;
    w.sub_in_place(&step)
}
