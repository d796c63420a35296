//! A ResNet's graph on the CPU, a node at a time, for one image.

use anyhow::{Context, Result, bail};
use convolution::{Pool, Shape, Slide, on_cpu};
use onnx::Model;
use onnx::proto::Node;
use rayon::prelude::*;
use std::collections::HashMap;

/// Numbers, and their shape, with 1s after the axes that they have.
type Tensor = (Vec<f32>, [usize; 4]);

/// `image` is `[3, side, side]`, and the model must be from the `resnet` library.
pub fn logits(model: &Model, image: Vec<f32>, side: usize) -> Result<Vec<f32>> {
    let mut values = HashMap::from([("images", (image, [1, 3, side, side]))]);
    for stored in &model.graph.initializer {
        let numbers = stored.raw_data.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        let shape =
            std::array::from_fn(|axis| stored.dims.get(axis).map_or(1, |side| *side as usize));
        values.insert(&stored.name, (numbers.collect(), shape));
    }
    for node in &model.graph.node {
        let inputs: Vec<&Tensor> = node.input.iter().map(|name| &values[name.as_str()]).collect();
        let output = run(node, &inputs)?;
        values.insert(&node.output[0], output);
    }
    Ok(values.remove("logits").context("the model has no logits")?.0)
}

fn run(node: &Node, inputs: &[&Tensor]) -> Result<Tensor> {
    let (x, shape) = inputs[0];
    let [_, channels, rows, columns] = *shape;
    let pixels = rows * columns;
    let input = |number: usize| inputs[number].0.as_slice();
    let size = |name: &str| {
        node.attribute
            .iter()
            .find(|found| found.name == name)
            .map_or(1, |found| found.ints[0] as usize)
    };
    let slides = || [Slide::new(size("strides"), size("pads")); 2];
    let each = |shape: [usize; 4], element: &(dyn Fn(usize) -> f32 + Sync)| {
        ((0..shape.iter().product()).into_par_iter().map(element).collect(), shape)
    };
    Ok(match &*node.op_type {
        "Conv" => {
            let layer = Shape::convolution(*shape, inputs[1].1, 1, slides())?;
            each(layer.output(), &|i| on_cpu::convolve_at(&layer, x, input(1), i))
        }
        "MaxPool" => {
            let pool = Shape::pool(*shape, [size("kernel_shape"); 2], slides(), false)?;
            (on_cpu::pool(Pool::Max, &pool, x), pool.output())
        }
        "BatchNormalization" => each(*shape, &|i| {
            let [gamma, beta, mean, variance] =
                [1, 2, 3, 4].map(|number| input(number)[i / pixels]);
            (x[i] - mean) / (variance + 1e-5).sqrt() * gamma + beta
        }),
        "Relu" => each(*shape, &|i| x[i].max(0.0)),
        "Add" => each(*shape, &|i| x[i] + input(1)[i]),
        "GlobalAveragePool" => each([1, channels, 1, 1], &|i| {
            x[i * pixels..][..pixels].iter().sum::<f32>() / pixels as f32
        }),
        "Flatten" => inputs[0].clone(),
        "Gemm" => each(inputs[2].1, &|class| {
            let weights = &input(1)[class * channels..];
            x.iter().zip(weights).map(|(x, weight)| x * weight).sum::<f32>() + input(2)[class]
        }),
        other => bail!("a ResNet has no {other}"),
    })
}
