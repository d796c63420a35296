//! Means, and normalisations.

use super::{Call, axes_from_front};
use crate::{Node, Unsupported, Value};
use anyhow::{Result, ensure};
use arrays::{Array, ArrayView};
use gpu::LaunchConfig;

const EPSILON: f32 = 1e-5;

// ANCHOR: scale_and_shift
/// A batch norm in the form x · scale + shift. Its four parameters are ONNX's inputs 1 to 4.
pub fn scale_and_shift(node: &Node, parameters: [ArrayView; 4]) -> Result<(Array, Array)> {
    let [gamma, beta, mean, variance] = &parameters;
    ensure!(node.int("training_mode", 0)? == 0, Unsupported("training is not supported".into()));
    ensure!(
        parameters.iter().all(|parameter| parameter.shape() == gamma.shape()),
        "its scale, bias, mean and variance must have one shape"
    );
    let deviation = (variance + node.float("epsilon", EPSILON)?)?.sqrt()?;
    let scale = (gamma / &deviation)?;
    let shift = (beta - &(mean * &scale)?)?;
    Ok((scale, shift))
}
// ANCHOR_END: scale_and_shift

pub fn batch_norm(call: &Call) -> Result<Value> {
    let x = call.floats(0)?;
    let parameters = [call.floats(1)?, call.floats(2)?, call.floats(3)?, call.floats(4)?];
    let (scale, shift) = scale_and_shift(call.node, parameters)?;
    // Old opsets can have a parameter for each number of an image, and not only for each channel.
    let mut shape = x.shape().get(1..).filter(|rest| !rest.is_empty()).unwrap_or(&[1]).to_vec();
    if call.node.int("spatial", 1)? != 0 {
        shape[1..].fill(1);
    }
    ensure!(
        scale.len() == shape.iter().product(),
        "parameters of the shape {:?} do not suit an input of {:?}",
        scale.shape(),
        x.shape()
    );
    let mut y = (&x * &scale.reshape(&shape)?)?;
    y.add_in_place(&shift.reshape(&shape)?)?;
    Ok(y.into())
}

/// The axis and all after it count as one row.
pub fn layer_norm(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let shape = x.shape();
    let axis = call.node.axis(-1, (shape.len(), shape.len().checked_sub(1)))?;
    let epsilon = call.node.float("epsilon", EPSILON)?;
    let rows = u32::try_from(shape[..axis].iter().product::<usize>())?;
    let width = shape[axis..].iter().product::<usize>() as u32;
    let threads = width.div_ceil(4).clamp(32, 1024).next_power_of_two();
    let array = x.array()?;
    let stream = array.stream();
    let mut y = Array::written(stream, shape, |y| {
        if !y.is_empty() {
            let config = LaunchConfig::new(rows, threads);
            // SAFETY: there is a block for each row.
            unsafe {
                kernels::encoder::normalise_rows(stream, config, array.buffer(), y, width, epsilon)?
            };
        }
        Ok(())
    })?;
    y.mul_in_place(&call.floats(1)?)?;
    if let Some(bias) = call.optional(2) {
        y.add_in_place(&bias.floats()?)?;
    }
    Ok(y.into())
}

/// With no `axes`, it takes them all, or none if `noop_with_empty_axes` is set.
pub fn reduce_mean(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let rank = x.shape().len();
    let mut axes = axes_from_front(&call.list("axes", 1, 18)?.unwrap_or_default(), rank)?;
    if axes.is_empty() && call.node.int("noop_with_empty_axes", 0)? == 0 {
        axes.extend(0..rank);
    }
    // The last axis goes first, so that the others keep their numbers.
    let mut mean = x.clone();
    let mut kept_shape = x.shape().to_vec();
    for axis in (0..rank).rev().filter(|axis| axes.contains(axis)) {
        mean = mean.floats()?.mean_axis(axis)?.into();
        kept_shape[axis] = 1;
    }
    if call.node.int("keepdims", 1)? == 0 { Ok(mean) } else { mean.reshaped(kept_shape) }
}
