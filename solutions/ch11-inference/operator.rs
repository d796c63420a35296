//! The formula is x · factor + shift, where both depend on the channel alone. Working those out
//! first takes five launches on a handful of numbers, and saves two trips through the large array.
//! The shape [channels, 1, 1] is what lines them up with the second axis and not the last.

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
    let factor = (&scale / &(&variance + epsilon)?.sqrt()?)?;
    let shift = (&bias - &(&mean * &factor)?)?;
    let by_channel = [scale.len(), 1, 1];
    let mut y = (&x * &factor.reshape(&by_channel)?)?;
    y.add_in_place(&shift.reshape(&by_channel)?)?;
    Ok(y.into())
}
