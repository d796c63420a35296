//! What an operator makes of a shape, whichever type the numbers have.

use crate::{Node, Tensor};
use anyhow::{Context, Result, bail, ensure};

/// `Reshape`. A size of 0 is the input's own, unless `allowzero` is set. One may be −1: whatever is left.
pub fn reshaped(node: &Node, old: &[usize], wanted: &[i64]) -> Result<Vec<usize>> {
    let allows_zero = node.int("allowzero", 0)? != 0;
    let len: usize = old.iter().product();
    let refusal = || format!("the shape {old:?} cannot become {wanted:?}");
    let side = |(axis, side): (usize, &i64)| match side {
        -1 => Some(1),
        0 if !allows_zero => old.get(axis).copied(),
        _ => usize::try_from(*side).ok(),
    };
    let mut shape: Vec<usize> =
        wanted.iter().enumerate().map(side).collect::<Option<_>>().with_context(refusal)?;
    let known = shape.iter().fold(1usize, |all, side| all.saturating_mul(*side));
    match (0..wanted.len()).filter(|axis| wanted[*axis] == -1).collect::<Vec<_>>()[..] {
        [] => {}
        [open] if known > 0 && len.is_multiple_of(known) => shape[open] = len / known,
        _ => bail!(refusal()),
    }
    Ok(shape)
}

/// `Flatten`.
pub fn flattened(node: &Node, old: &[usize]) -> Result<Vec<usize>> {
    let (before, after) = old.split_at(node.axis(1, (old.len(), Some(old.len())))?);
    Ok(vec![before.iter().product(), after.iter().product()])
}

/// `Shape`.
pub fn listed(node: &Node, shape: &[usize]) -> Result<Tensor> {
    let rank = shape.len() as i64;
    let [start, end] = [node.int("start", 0)?, node.int("end", rank)?]
        .map(|at| (if at < 0 { at + rank } else { at }).clamp(0, rank) as usize);
    Ok(Tensor::Ints(shape[start..end.max(start)].iter().map(|side| *side as i64).collect()))
}

/// The old axis that `Transpose` takes for each new one.
pub fn permutation(node: &Node, old: &[usize]) -> Result<Vec<usize>> {
    let Some(order) = node.ints("perm")? else { return Ok((0..old.len()).rev().collect()) };
    let is_order =
        order.len() == old.len() && (0..old.len() as i64).all(|axis| order.contains(&axis));
    ensure!(is_order, "{order:?} does not name each axis of the shape {old:?} once");
    Ok(order.iter().map(|axis| *axis as usize).collect())
}
