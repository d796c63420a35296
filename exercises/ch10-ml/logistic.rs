//! **Logistic regression** learns to answer yes or no. It has a weight for each feature, and turns
//! an example's weighted sum into a probability. Train one on the device, and return its weights.
//!
//! There are n examples, where n is `y.len()`. `y[i]` is 1 for yes and 0 for no. `x` holds feature
//! 0 of every example, then feature 1 of every example, and so on: feature `j` of example `i` is
//! `x[j * n + i]`. The weights `w` start at 0. **Gradient descent** improves them a step at a time:
//! it sees how wrong each example's probability is, and moves each weight a little in the direction
//! that lessens those errors. `rate` says how far. Each of the `steps` steps does this:
//!
//! ```text
//! for each example i:   score    = the sum over j of w[j] * x[j * n + i]
//!                       error[i] = 1 / (1 + exp(-score)) - y[i]
//! for each feature j:   w[j]    -= rate / n * the sum over i of error[i] * x[j * n + i]
//! ```
//!
//! All the errors of a step come from the weights as they were before it. There is at least one
//! example, and there may be a million. There are from 1 to 32 features. `steps` may be 0. A weight
//! may be out by 0.0005, or by 0.01 with a million examples, since so many small changes to one `f32`
//! lose some digits. Copy nothing to or from the host. In a kernel, `x.exp()` needs
//! `use cuda_std::GpuFloat`.
//!
//! With one feature, `x` = `[2, -1]`, `y` = `[1, 0]` and a rate of 1, the errors are `[-0.5, 0.5]`,
//! and after one step `w` is `[0.75]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Gives the weights after so many `steps` of gradient descent.
pub fn logistic(
    stream: &Stream,
    x: &Buffer<f32>,
    y: &Buffer<f32>,
    features: usize,
    rate: f32,
    steps: u32,
) -> Result<Buffer<f32>> {
    todo!()
}
