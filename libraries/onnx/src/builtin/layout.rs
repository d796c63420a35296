//! Adding, dropping and stretching axes.

use super::{Call, axes_from_front};
use crate::value::check_axes;
use crate::{Value, Whole, proto};
use anyhow::{Context, Result, ensure};
use arrays::common_shape;

pub fn unsqueeze(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let axes = call.list("axes", 1, 13)?.context("it needs `axes`")?;
    let mut axes = axes_from_front(&axes, x.shape().len() + axes.len())?;
    axes.sort();
    let mut shape = x.shape().to_vec();
    for axis in axes {
        shape.insert(axis, 1);
    }
    x.reshaped(shape)
}

/// With no `axes`, every axis of 1 goes.
pub fn squeeze(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let old = x.shape();
    let axes = match call.list("axes", 1, 13)?.filter(|axes| !axes.is_empty()) {
        Some(axes) => axes_from_front(&axes, old.len())?,
        None => (0..old.len()).filter(|axis| old[*axis] == 1).collect(),
    };
    ensure!(axes.iter().all(|axis| old[*axis] == 1), "the axes {axes:?} of {old:?} are not all 1");
    x.reshaped((0..old.len()).filter(|axis| !axes.contains(axis)).map(|axis| old[axis]).collect())
}

pub fn expand(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    stretched(x, &common_shape(x.shape(), &call.sizes(1)?)?)
}

/// With no `value`, it is zeros of `float32`.
pub fn constant_of_shape(call: &Call) -> Result<Value> {
    let zero = proto::Tensor::from_floats(&[], [0.0]);
    let one = Value::from_stored(call.device, call.node.tensor("value")?.unwrap_or(&zero))?;
    stretched(&one.reshaped(Vec::new())?, &call.sizes(0)?)
}

/// Repeats `x` to fill `shape`, by NumPy's rules.
pub fn stretched(x: &Value, shape: &[usize]) -> Result<Value> {
    Ok(match x {
        _ if x.shape() == shape => x.clone(),
        Value::Floats(..) => {
            check_axes(shape)?;
            x.floats()?.broadcast(shape)?.to_owned()?.into()
        }
        Value::Whole(whole) => Whole::new(whole.element(), shape, whole.stretched(shape)?)?.into(),
    })
}
