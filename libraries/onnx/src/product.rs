//! `MatMul` and `Gemm`, on chapter 7's kernels.

use crate::{Node, Tensor};
use anyhow::{Context, Result, ensure};
use arrays::{Array, ArrayView, common_shape};
use ops::Shape;

/// As NumPy's `@`: the last two axes are matrices, and any before them are broadcast.
pub fn matmul(_: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let (a, b) = (inputs[0].floats()?, inputs[1].floats()?);
    let (left, right) = (a.shape().to_vec(), b.shape().to_vec());
    let no_product = || format!("{left:?} times {right:?} has no product");
    ensure!(!left.is_empty() && !right.is_empty(), no_product());
    // A line is one row on the left, and one column on the right. The result lacks that axis.
    let (a_stack, m) = left[..left.len() - 1].split_at(left.len().saturating_sub(2));
    let (b_stack, b_matrix) = right.split_at(right.len().saturating_sub(2));
    let (k, n) = (left[left.len() - 1], &b_matrix[1..]);
    ensure!(k == b_matrix[0], "{}: {k} meets {}", no_product(), b_matrix[0]);
    let stack = common_shape(a_stack, b_stack).with_context(no_product)?;
    let (result, [m, n]) =
        ([&stack, m, n].concat(), [m, n].map(|side| side.iter().product::<usize>()));
    if b_stack.iter().all(|side| *side == 1) {
        // ANCHOR: one_product
        // Every matrix of the stack meets the same weights, so the stack is one tall matrix.
        let rows = stack.iter().product::<usize>() * m;
        let product = a.reshape(&[rows, k])?.dot(&b.reshape(&[k, n])?)?;
        return Ok(product.reshape(&result)?.into());
        // ANCHOR_END: one_product
    }
    let (a, b) =
        (a.reshape(&[a_stack, &[m, k]].concat())?, b.reshape(&[b_stack, &[k, n]].concat())?);
    Ok(stacked(&a, &b, &stack, Shape::new(m, k, n))?.reshape(&result)?.into())
}

/// One launch for the whole stack. Both inputs end in two axes that are their matrices.
fn stacked(a: &ArrayView, b: &ArrayView, stack: &[usize], shape: Shape) -> Result<Array> {
    let stream = a.stream();
    let stack_sides = |array: &ArrayView| match *array.shape() {
        [outer, inner, _, _] => [outer, inner],
        [inner, _, _] => [1, inner],
        _ => [1, 1],
    };
    let (a_sides, b_sides) = (stack_sides(a), stack_sides(b));
    Array::written(stream, &[stack, &[shape.m, shape.n]].concat(), |c| {
        a.with_contiguous(|a| {
            b.with_contiguous(|b| {
                Ok(ops::matmul_stack_into(stream, (a, a_sides), (b, b_sides), c, shape)?)
            })
        })
    })
}

// ANCHOR: gemm
/// α·A·B + β·C, where A and B may be transposed first and C may be absent.
pub fn gemm(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let (a, b) = (inputs[0].floats()?, inputs[1].floats()?);
    let a = if node.int("transA", 0)? == 0 { a.view() } else { a.t() };
    let b = if node.int("transB", 0)? == 0 { b.view() } else { b.t() };
    let (mut y, alpha) = (a.dot(&b)?, node.float("alpha", 1.0)?);
    if alpha != 1.0 {
        y.mul_number_in_place(alpha)?;
    }
    match (inputs.get(2), node.float("beta", 1.0)?) {
        (None, _) | (_, 0.0) => {}
        (Some(c), 1.0) => y.add_in_place(&c.floats()?)?,
        (Some(c), beta) => y.add_in_place(&(&c.floats()? * beta)?)?,
    }
    Ok(y.into())
}
// ANCHOR_END: gemm
