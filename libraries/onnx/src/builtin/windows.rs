//! Convolutions and pools. One dimension is treated as two, with a single row.

use super::Call;
use crate::{Node, Unsupported, Value};
use anyhow::{Context, Result, bail, ensure};
use arrays::Array;
use convolution::{Ending, MOST_NUMBERS, Pool, Shape, Slide};

/// Images, channels, rows and columns.
fn four_axes(shape: &[usize]) -> Result<[usize; 4]> {
    match *shape {
        [images, channels, columns] => Ok([images, channels, 1, columns]),
        [images, channels, rows, columns] => Ok([images, channels, rows, columns]),
        _ => bail!(Unsupported(format!("it takes 3 or 4 axes, and was given the shape {shape:?}"))),
    }
}

/// The output's shape, with as many axes as the input had.
fn output_shape(shape: &Shape, input: &[usize]) -> Vec<usize> {
    let mut output = shape.output().to_vec();
    if input.len() == 3 {
        output.remove(2);
    }
    output
}

/// An attribute that lists `count` sizes, if the node has it.
fn sizes(node: &Node, name: &str, count: usize) -> Result<Option<Vec<usize>>> {
    let Some(given) = node.ints(name)? else { return Ok(None) };
    let is_size = |size: &i64| (0..=MOST_NUMBERS as i64).contains(size);
    ensure!(
        given.len() == count && given.iter().all(is_size),
        "`{name}` is {given:?}, and must be {count} size(s) from 0 to {MOST_NUMBERS}"
    );
    Ok(Some(given.iter().map(|size| *size as usize).collect()))
}

/// How a window of so many `taps` moves down and across an input with those `sides`.
fn slides(node: &Node, sides: &[usize], taps: &[usize]) -> Result<[Slide; 2]> {
    let axes = sides.len();
    let strides = sizes(node, "strides", axes)?.unwrap_or(vec![1; axes]);
    let dilations = sizes(node, "dilations", axes)?.unwrap_or(vec![1; axes]);
    let pads = sizes(node, "pads", 2 * axes)?.unwrap_or(vec![0; 2 * axes]);
    let auto_pad = node.text("auto_pad", "NOTSET")?;
    let mut slides = [Slide::new(1, 0); 2];
    for axis in 0..axes {
        let (stride, dilation) = (strides[axis], dilations[axis]);
        // The padding that gives an output for each stride of the input.
        let last_start = sides[axis].saturating_sub(1) / stride.max(1) * stride;
        let span = taps[axis].saturating_sub(1) * dilation + 1;
        let same = (last_start + span).saturating_sub(sides[axis]);
        let pads = match &*auto_pad {
            "NOTSET" | "" => (pads[axis], pads[axes + axis]),
            "VALID" => (0, 0),
            "SAME_UPPER" => (same / 2, same.div_ceil(2)),
            "SAME_LOWER" => (same.div_ceil(2), same / 2),
            other => bail!(
                "`auto_pad` is {other:?}, and must be NOTSET, VALID, SAME_UPPER or SAME_LOWER"
            ),
        };
        slides[2 - axes + axis] = Slide { stride, dilation, pads };
    }
    Ok(slides)
}

/// `Conv`. A fused one may have a fourth input, which is added to the result, and then a ReLU.
pub fn conv(call: &Call, rectifies: bool) -> Result<Value> {
    let (x, weights) = (call.value(0)?, call.value(1)?);
    let input = four_axes(x.shape())?;
    ensure!(
        weights.shape().len() == x.shape().len(),
        "weights of the shape {:?} do not suit an input of {:?}",
        weights.shape(),
        x.shape()
    );
    let taps = &weights.shape()[2..];
    let stated = sizes(call.node, "kernel_shape", taps.len())?;
    ensure!(
        stated.is_none_or(|stated| stated == taps),
        "`kernel_shape` is not the weights' {taps:?}"
    );
    let groups = usize::try_from(call.node.int("group", 1)?).unwrap_or(0);
    let slides = slides(call.node, &x.shape()[2..], taps)?;
    let shape = Shape::convolution(input, four_axes(weights.shape())?, groups, slides)?;
    let output = output_shape(&shape, x.shape());

    // What has to be broadcast cannot be added on the way out, and then nor can the ReLU.
    let late = call.optional(3).filter(|residual| residual.shape() != output);
    let ending = Ending {
        bias: call.optional(2).map(Value::array).transpose()?.map(Array::buffer),
        residual: call
            .optional(3)
            .filter(|_| late.is_none())
            .map(Value::array)
            .transpose()?
            .map(Array::buffer),
        rectifies: rectifies && late.is_none(),
    };
    let stream = x.array()?.stream();
    let inputs = (x.array()?.buffer(), weights.array()?.buffer());
    let mut y = Array::written(stream, &output, |y| {
        convolution::convolve_into(stream, &shape, inputs, y, ending)
    })?;
    if let Some(residual) = late {
        y = (&y + &residual.floats()?)?;
        if rectifies {
            // SAFETY: the kernel only calls the device's `map`.
            unsafe { y.map_in_place(kernels::activations::relu, 0.0)? };
        }
    }
    Ok(y.into())
}

pub fn max_pool(call: &Call) -> Result<Value> {
    pool_by_attributes(call, Pool::Max)
}

pub fn average_pool(call: &Call) -> Result<Value> {
    let counts_padding = call.node.int("count_include_pad", 0)? != 0;
    pool_by_attributes(call, if counts_padding { Pool::AverageWithPadding } else { Pool::Average })
}

fn pool_by_attributes(call: &Call, kind: Pool) -> Result<Value> {
    let x = call.value(0)?;
    let input = four_axes(x.shape())?;
    let sides = &x.shape()[2..];
    let taps = sizes(call.node, "kernel_shape", sides.len())?.context("it needs `kernel_shape`")?;
    let slides = slides(call.node, sides, &taps)?;
    let window = if let [down, across] = taps[..] { [down, across] } else { [1, taps[0]] };
    let rounds_up = call.node.int("ceil_mode", 0)? != 0;
    pool(x, kind, &Shape::pool(input, window, slides, rounds_up)?)
}

pub fn global_max_pool(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let input @ [_, _, rows, columns] = four_axes(x.shape())?;
    pool(x, Pool::Max, &Shape::pool(input, [rows, columns], [Slide::new(1, 0); 2], false)?)
}

pub fn global_average_pool(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let [images, channels, rows, columns] = four_axes(x.shape())?;
    let means = x.floats()?.reshape(&[images, channels, rows * columns])?.mean_axis(2)?;
    Value::from(means).reshaped([images, channels, 1, 1][..x.shape().len()].to_vec())
}

fn pool(x: &Value, kind: Pool, shape: &Shape) -> Result<Value> {
    let array = x.array()?;
    let stream = array.stream();
    let fill = |y: &mut _| convolution::pool_into(stream, kind, shape, array.buffer(), y);
    Ok(Array::written(stream, &output_shape(shape, x.shape()), fill)?.into())
}
