//! The formula is x · factor + shift, where both depend on the channel alone. Working those out
//! first takes five launches on a handful of numbers, and saves two trips through the large array.
//! The shape [channels, 1, 1] is what lines them up with the second axis and not the last.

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

    // These arrays are tiny: each has one number a channel.
    let deviation = (&variance + epsilon)?.sqrt()?;
    let factor = (&scale / &deviation)?;
    let scaled_mean = (&mean * &factor)?;
    let shift = (&bias - &scaled_mean)?;

    // Give both a shape that broadcasts over each channel's height and width.
    let by_channel = [scale.len(), 1, 1];
    let factor = factor.reshape(&by_channel)?;
    let shift = shift.reshape(&by_channel)?;

    // Go over the large array twice.
    let mut y = (&x * &factor)?;
    y.add_in_place(&shift)?;
    Ok(y.into())
}
