//! The operators of a perceptron, in a table to which a reader can add. `builtin` has the others.

use crate::builtin::concat_floats;
use crate::{Node, Tensor, Whole, product, shapes};
use ::arrays::{Binary, Unary};
use anyhow::Result;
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
    Ok(x.permuted_axes(&shapes::permutation(node, x.shape())?)?.to_owned()?.into())
}

fn reshape(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    inputs[0].reshaped(shapes::reshaped(node, inputs[0].floats()?.shape(), inputs[1].ints()?)?)
}

fn flatten(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    inputs[0].reshaped(shapes::flattened(node, inputs[0].floats()?.shape())?)
}

fn shape(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    shapes::listed(node, inputs[0].floats()?.shape())
}

fn concat(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    if inputs[0].ints().is_err() {
        return concat_floats(node, inputs);
    }
    node.axis(0, (1, Some(0)))?;
    let lists = inputs.iter().map(Tensor::ints).collect::<Result<Vec<_>>>()?;
    Whole::check_size(&[lists.iter().map(|list| list.len()).sum()])?;
    Ok(Tensor::Ints(lists.concat()))
}
