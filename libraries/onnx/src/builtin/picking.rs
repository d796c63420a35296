//! Making a tensor from parts of others.

use super::layout::stretched;
use super::{Call, axes_from_front, place_from_front};
use crate::{Node, Tensor, Value, Whole};
use anyhow::{Context, Result, ensure};
use arrays::{Array, common_shape};
use kernels::picking;

// ANCHOR: gather
/// The indices' axes take the place of `axis`. A negative index counts from the end.
pub fn gather(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let indices = call.value(1)?;
    let rank = x.shape().len();
    let axis = call.node.axis(0, (rank, rank.checked_sub(1)))?;
    let side = x.shape()[axis];
    // The indices are on the host, so they can be checked before any kernel follows one.
    let mut places = Vec::new();
    for index in indices.whole()?.iter() {
        let place = place_from_front(index, side);
        places.push(place.with_context(|| format!("an axis of {side} has no index {index}"))?);
    }
    let shape = [&x.shape()[..axis], indices.shape(), &x.shape()[axis + 1..]].concat();
    take(x, axis, &places)?.reshaped(shape)
}
// ANCHOR_END: gather

/// Those `places` along one axis, all of which exist.
fn take(x: &Value, axis: usize, places: &[usize]) -> Result<Value> {
    let mut shape = x.shape().to_vec();
    shape[axis] = places.len();
    if let Value::Whole(whole) = x {
        Whole::check_size(&shape)?;
        let taken = whole.numbers().select(ndarray::Axis(axis), places);
        return Ok(Whole::new(whole.element(), &shape, taken.iter().copied())?.into());
    }
    let array = x.array()?;
    let stream = array.stream();
    let indices: Vec<u32> = places.iter().map(|place| *place as u32).collect();
    let indices = stream.clone_htod(&indices)?;
    let side = x.shape()[axis] as u32;
    let inner = shape[axis + 1..].iter().product::<usize>() as u32;
    let taken = Array::written(stream, &shape, |output| {
        let len = output.len();
        // SAFETY: there is a thread for each output.
        Ok(unsafe {
            picking::gather(
                stream,
                ops::each(len),
                array.buffer(),
                &indices,
                output,
                side,
                inner,
                len as u32,
            )
        }?)
    });
    Ok(taken?.into())
}

pub fn slice(call: &Call) -> Result<Value> {
    let mut x = call.value(0)?.clone();
    let starts = call.list("starts", 1, 10)?.context("it needs `starts`")?;
    let ends = call.list("ends", 2, 10)?.context("it needs `ends`")?;
    let count = starts.len();
    let axes = call.list("axes", 3, 10)?.unwrap_or_else(|| (0..count as i64).collect());
    let steps = call.list("steps", 4, 10)?.unwrap_or_else(|| vec![1; count]);
    ensure!(
        [ends.len(), axes.len(), steps.len()] == [count; 3],
        "its starts, ends, axes and steps must be equally many"
    );
    ensure!(!steps.contains(&0), "a step may not be 0");
    for (i, axis) in axes_from_front(&axes, x.shape().len())?.into_iter().enumerate() {
        x = slice_axis(&x, axis, starts[i], ends[i], steps[i])?;
    }
    Ok(x)
}

/// As Python's `x[start:end:step]`, except that going backwards from before the start takes the first.
fn slice_axis(x: &Value, axis: usize, start: i64, end: i64, step: i64) -> Result<Value> {
    let side = x.shape()[axis] as i64;
    let [start, end] = [start, end].map(|at| if at < 0 { at + side } else { at });
    let distance = step.unsigned_abs() as usize;
    if step < 0 {
        let first = start.max(0).min(side - 1);
        let last = end.clamp(-1, side) + 1;
        let places: Vec<usize> =
            (last..=first).rev().step_by(distance).map(|at| at as usize).collect();
        return take(x, axis, &places);
    }
    let start = start.clamp(0, side);
    let range = start as usize..end.clamp(start, side) as usize;
    match x {
        Value::Floats(..) => Ok(x.floats()?.slice_axis(axis, range, distance)?.to_owned()?.into()),
        Value::Whole(_) => take(x, axis, &range.step_by(distance).collect::<Vec<_>>()),
    }
}

/// ONNX's `Where`.
pub fn choose(call: &Call) -> Result<Value> {
    let (condition, if_true, if_false) = (call.value(0)?, call.value(1)?, call.value(2)?);
    let shape = common_shape(condition.shape(), &common_shape(if_true.shape(), if_false.shape())?)?;
    let truths = condition.whole()?;
    if let Value::Whole(if_true) = if_true {
        let pairs = if_true.stretched(&shape)?.zip(if_false.whole()?.stretched(&shape)?);
        let pick = |(truth, (yes, no))| if truth != 0 { yes } else { no };
        return Ok(Whole::new(
            if_true.element(),
            &shape,
            truths.stretched(&shape)?.zip(pairs).map(pick),
        )?
        .into());
    }
    let condition = stretched(&condition.to_floats(call.device)?, &shape)?;
    let if_true = stretched(if_true, &shape)?;
    let if_false = stretched(if_false, &shape)?;
    let stream = condition.array()?.stream();
    let (conditions, yes, no) =
        (condition.array()?.buffer(), if_true.array()?.buffer(), if_false.array()?.buffer());
    let chosen = Array::written(stream, &shape, |output| {
        // SAFETY: there is a thread for each output, and all four are equally long.
        Ok(unsafe {
            picking::choose(stream, ops::each(output.len()), conditions, yes, no, output)
        }?)
    });
    Ok(chosen?.into())
}

/// The axis along which `Concat` joins these shapes, and the result's shape.
pub fn joined_shape(node: &Node, shapes: &[&[usize]]) -> Result<(usize, Vec<usize>)> {
    let first = shapes[0];
    let axis = node.axis(0, (first.len(), first.len().checked_sub(1)))?;
    let mut joined = first.to_vec();
    for shape in &shapes[1..] {
        let agrees = |other: usize| other == axis || shape[other] == first[other];
        ensure!(
            shape.len() == first.len() && (0..first.len()).all(agrees),
            "{first:?} and {shape:?} cannot be joined along axis {axis}"
        );
        joined[axis] += shape[axis];
    }
    Ok((axis, joined))
}

/// A launch for each input.
pub fn concat_floats(node: &Node, inputs: &[Tensor]) -> Result<Tensor> {
    let parts = inputs.iter().map(Tensor::floats).collect::<Result<Vec<_>>>()?;
    let (axis, shape) =
        joined_shape(node, &parts.iter().map(|part| part.shape()).collect::<Vec<_>>())?;
    let stream = parts[0].stream();
    // Everything from the axis on is one row, in which the inputs' rows lie side by side.
    let row_len = |shape: &[usize]| shape[axis..].iter().product::<usize>() as u32;
    let joined = Array::written(stream, &shape, |output| {
        // No one launch fills it, which the simulator would otherwise warn of.
        stream.memset_zeros(output)?;
        let mut left = 0;
        for part in &parts {
            let width = row_len(part.shape());
            // SAFETY: there is a thread for each number, and the output has as many rows.
            part.with_contiguous(|part| unsafe {
                Ok(picking::place(
                    stream,
                    ops::each(part.len()),
                    part,
                    output,
                    width,
                    row_len(&shape),
                    left,
                )?)
            })?;
            left += width;
        }
        Ok(())
    });
    Ok(joined?.into())
}
