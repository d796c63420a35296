//! What [`OPERATORS`](crate::OPERATORS) do to whole numbers. It all happens on the host.

use super::picking::joined_shape;
use super::{Call, Run};
use crate::proto::BOOL;
use crate::{Unsupported, Value, Whole, shapes};
use anyhow::{Context, Result, ensure};
use arrays::common_shape;

/// How to run that operator if its first input is whole numbers.
pub fn version_of(operator: &str) -> Option<Run> {
    Some(match operator {
        "Add" => |call| zip(call, None, i64::wrapping_add),
        "Sub" => |call| zip(call, None, i64::wrapping_sub),
        "Mul" => |call| zip(call, None, i64::wrapping_mul),
        "Div" => divide,
        "Identity" => |call| call.value(0).cloned(),
        "Shape" => |call| Ok(shapes::listed(call.node, call.value(0)?.shape())?.into()),
        "Flatten" => {
            |call| call.value(0)?.reshaped(shapes::flattened(call.node, call.value(0)?.shape())?)
        }
        "Reshape" => reshape,
        "Transpose" => transpose,
        "Concat" => concat,
        _ => return None,
    })
}

/// The result is of the type `element`, or else of the inputs'.
fn zip(call: &Call, element: Option<i32>, function: fn(i64, i64) -> i64) -> Result<Value> {
    let (a, b) = (call.value(0)?, call.value(1)?);
    let shape = common_shape(a.shape(), b.shape())?;
    let pairs = a.whole()?.stretched(&shape)?.zip(b.whole()?.stretched(&shape)?);
    Ok(Whole::new(element.unwrap_or(a.element()), &shape, pairs.map(|(a, b)| function(a, b)))?
        .into())
}

fn divide(call: &Call) -> Result<Value> {
    ensure!(call.value(1)?.whole()?.iter().all(|divisor| divisor != 0), "it divides by 0");
    zip(call, None, i64::wrapping_div)
}

pub fn equal(call: &Call) -> Result<Value> {
    ensure!(
        call.value(0)?.whole().is_ok(),
        Unsupported("it is supported only for whole numbers".into())
    );
    zip(call, Some(BOOL), |a, b| i64::from(a == b))
}

fn reshape(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let wanted: Vec<i64> = call.value(1)?.whole()?.iter().collect();
    x.reshaped(shapes::reshaped(call.node, x.shape(), &wanted)?)
}

fn transpose(call: &Call) -> Result<Value> {
    let x = call.value(0)?.whole()?;
    let axes = shapes::permutation(call.node, x.numbers().shape())?;
    let moved = x.numbers().view().permuted_axes(axes);
    Ok(Whole::new(x.element(), moved.shape(), moved.iter().copied())?.into())
}

fn concat(call: &Call) -> Result<Value> {
    let parts =
        (0..call.inputs.len()).map(|input| Ok(call.value(input)?.whole()?.numbers().view()));
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let (axis, shape) =
        joined_shape(call.node, &parts.iter().map(|part| part.shape()).collect::<Vec<_>>())?;
    Whole::check_size(&shape)?;
    let joined =
        ndarray::concatenate(ndarray::Axis(axis), &parts).context("they cannot be joined")?;
    Ok(Whole::new(call.value(0)?.element(), &shape, joined.iter().copied())?.into())
}
