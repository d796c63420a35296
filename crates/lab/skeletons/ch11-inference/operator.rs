//! Teach the runner `BatchNormalization`. Its first input `x` has the shape [batch, channels,
//! height, width]. The other four have a number for each channel, and
//!
//! y = (x − mean) / √(variance + epsilon) · scale + bias.
//!
//! `x` is large and the others are tiny, so go over the large array at most twice. Copy
//! nothing to the host.
//!
//! With x = 7, scale = 3, bias = 1, mean = 5, variance = 4 and epsilon = 0, y is 4.

use anyhow::Result;
use onnx::{Node, Operator, Tensor};

pub fn operator() -> Operator {
    Operator {
        name: "BatchNormalization",
        inputs: 5..=5,
        attributes: &["epsilon", "momentum"],
        run,
    }
}

fn run(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let [x, scale, bias, mean, variance] = [0, 1, 2, 3, 4].map(|at| inputs[at].floats());
    let (x, scale, bias, mean, variance) = (x?, scale?, bias?, mean?, variance?);
    let epsilon = node.float("epsilon", 1e-5)?;
    // TODO: work out y.
    let y = x.to_owned()?;
    Ok(y.into())
}
