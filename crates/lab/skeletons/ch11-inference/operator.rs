//! Write your own `BatchNormalization`, which the runner will use in place of the one that it has.
//! Its first input `x` has the shape [batch, channels, height, width]. The other four
//! have a number for each channel, and
//!
//! y = (x − mean) / √(variance + epsilon) · scale + bias.
//!
//! `x` is large and the others are tiny, so go over the large array at most twice. Copy
//! nothing to the host.
//!
//! With x = 7, scale = 3, bias = 1, mean = 5, variance = 4 and epsilon = 0, y is 4.

use anyhow::Result;
use onnx::{Node, Operator, Tensor};

/// What ONNX says to use where a node gives no `epsilon`.
const DEFAULT_EPSILON: f32 = 1e-5;

/// The operator's entry in the runner's table: its name, what it takes, and the function to call.
pub fn operator() -> Operator {
    Operator {
        name: "BatchNormalization",
        inputs: 5..=5,
        attributes: &["epsilon", "momentum"],
        run,
    }
}

/// Works out y for one node of a model.
fn run(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let x = inputs[0].floats()?;
    let scale = inputs[1].floats()?;
    let bias = inputs[2].floats()?;
    let mean = inputs[3].floats()?;
    let variance = inputs[4].floats()?;
    let epsilon = node.float("epsilon", DEFAULT_EPSILON)?;

    // TODO: work out y.
    let y = x.to_owned()?;
    Ok(y.into())
}
