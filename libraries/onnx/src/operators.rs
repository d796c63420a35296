//! What the runner can do: a function for each of ONNX's operators that it supports.

use crate::{Node, Tensor, product};
use ::arrays::{Binary, Unary};
use anyhow::{Context, Result, bail, ensure};
use kernels::{activations, arrays};
use std::ops::RangeInclusive;

// ANCHOR: operator
/// One kind of node, and how to run it.
#[derive(Clone)]
pub struct Operator {
    /// As ONNX spells it.
    pub name: &'static str,
    /// How many inputs it may have. It has one output.
    pub inputs: RangeInclusive<usize>,
    /// Any other attribute is an error, since passing over one would change the answer.
    pub attributes: &'static [&'static str],
    /// Queues its kernels, and returns its output.
    pub run: fn(&Node, &[Tensor]) -> Result<Tensor>,
}
// ANCHOR_END: operator

const fn operator(
    name: &'static str,
    inputs: RangeInclusive<usize>,
    attributes: &'static [&'static str],
    run: fn(&Node, &[Tensor]) -> Result<Tensor>,
) -> Operator {
    Operator { name, inputs, attributes, run }
}

// ANCHOR: operators
/// `Constant` is supported too, but is loaded with the weights and never runs.
pub const OPERATORS: [Operator; 16] = [
    operator("MatMul", 2..=2, &[], product::matmul),
    operator("Gemm", 2..=3, &["alpha", "beta", "transA", "transB"], product::gemm),
    operator("Add", 2..=2, &[], |_, x| zip(x, arrays::add)),
    operator("Sub", 2..=2, &[], |_, x| zip(x, arrays::subtract)),
    operator("Mul", 2..=2, &[], |_, x| zip(x, arrays::multiply)),
    operator("Div", 2..=2, &[], |_, x| zip(x, arrays::divide)),
    operator("Relu", 1..=1, &[], |_, x| map(x, activations::relu)),
    operator("Sigmoid", 1..=1, &[], |_, x| map(x, activations::sigmoid)),
    operator("Tanh", 1..=1, &[], |_, x| map(x, activations::tanh)),
    operator("Softmax", 1..=1, &["axis"], softmax),
    operator("Transpose", 1..=1, &["perm"], transpose),
    operator("Reshape", 2..=2, &["allowzero"], reshape),
    operator("Flatten", 1..=1, &["axis"], flatten),
    operator("Identity", 1..=1, &[], |_, x| Ok(x[0].clone())),
    // PyTorch uses these two to work out a shape that holds the batch size.
    operator("Shape", 1..=1, &["start", "end"], shape),
    operator("Concat", 1..=64, &["axis"], concat),
];
// ANCHOR_END: operators

// ANCHOR: map_and_zip
/// Launches an element-wise kernel of one input.
fn map(inputs: &[Tensor], kernel: Unary) -> Result<Tensor> {
    let x = inputs[0].floats()?;
    // SAFETY: the table's kernels only call the device's `map`.
    let y = unsafe { x.map(kernel, 0.0)? };
    Ok(Tensor::from(y))
}

/// Launches an element-wise kernel of two inputs.
fn zip(inputs: &[Tensor], kernel: Binary) -> Result<Tensor> {
    let a = inputs[0].floats()?;
    let b = inputs[1].floats()?;
    // SAFETY: as for `map`.
    let y = unsafe { a.zip(&b, kernel)? };
    Ok(Tensor::from(y))
}
// ANCHOR_END: map_and_zip

fn softmax(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let x = inputs[0].floats()?;
    let (shape, is_old) = (x.shape().to_vec(), node.opset < 13);
    let axis = node.axis(if is_old { 1 } else { -1 }, (shape.len(), shape.len().checked_sub(1)))?;
    // Before opset 13, the axis and all after it count as one.
    let end = if is_old { shape.len() } else { axis + 1 };
    let x = x.reshape(
        &[&shape[..axis], &shape[axis..end], &shape[end..]].map(|sides| sides.iter().product()),
    )?;
    let probabilities = ::arrays::softmax(&x.permuted_axes(&[0, 2, 1])?)?;
    let probabilities = if x.shape()[2] == 1 {
        probabilities
    } else {
        probabilities.permuted_axes(&[0, 2, 1])?.to_owned()?
    };
    Ok(probabilities.reshape(&shape)?.into())
}

fn transpose(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let x = inputs[0].floats()?;
    let Some(order) = node.ints("perm")? else { return Ok(x.t().to_owned()?.into()) };
    let axes = order.iter().map(|axis| usize::try_from(*axis)).collect::<Result<Vec<_>, _>>();
    let axes =
        axes.ok().with_context(|| format!("`perm` is {order:?}, and may not be negative"))?;
    Ok(x.permuted_axes(&axes)?.to_owned()?.into())
}

/// A size of 0 is the input's own, unless `allowzero` is set. One size may be −1: whatever is left.
fn reshape(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let (x, wanted, allows_zero) =
        (inputs[0].floats()?, inputs[1].ints()?, node.int("allowzero", 0)? != 0);
    let refusal = || format!("the shape {:?} cannot become {wanted:?}", x.shape());
    let side = |(axis, side): (usize, &i64)| match side {
        -1 => Some(1),
        0 if !allows_zero => x.shape().get(axis).copied(),
        _ => usize::try_from(*side).ok(),
    };
    let mut shape: Vec<usize> =
        wanted.iter().enumerate().map(side).collect::<Option<_>>().with_context(refusal)?;
    let known = shape.iter().fold(1usize, |all, side| all.saturating_mul(*side));
    match (0..wanted.len()).filter(|axis| wanted[*axis] == -1).collect::<Vec<_>>()[..] {
        [] => {}
        [open] if known > 0 && x.len().is_multiple_of(known) => shape[open] = x.len() / known,
        _ => bail!(refusal()),
    }
    inputs[0].reshaped(shape)
}

fn flatten(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let x = inputs[0].floats()?;
    let (before, after) =
        x.shape().split_at(node.axis(1, (x.shape().len(), Some(x.shape().len())))?);
    inputs[0].reshaped(vec![before.iter().product(), after.iter().product()])
}

fn shape(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let sides: Vec<i64> = inputs[0].floats()?.shape().iter().map(|side| *side as i64).collect();
    let rank = sides.len() as i64;
    let [start, end] = [node.int("start", 0)?, node.int("end", rank)?]
        .map(|at| (if at < 0 { at + rank } else { at }).clamp(0, rank) as usize);
    Tensor::from_ints(sides[start..end.max(start)].to_vec())
}

fn concat(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    ensure!(
        inputs.iter().all(|input| input.ints().is_ok()),
        "it is supported only for shapes, which are int64"
    );
    node.axis(0, (1, Some(0)))?;
    Tensor::from_ints(inputs.iter().map(Tensor::ints).collect::<Result<Vec<_>>>()?.concat())
}
