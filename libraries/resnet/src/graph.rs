//! The network's nodes. Its weights go by the names that PyTorch gives them.

use crate::CLASSES;
use anyhow::Result;
use onnx::Model;
use onnx::proto::{Attribute, Tensor};
use onnx::writer::{int, ints};
use std::mem::take;

/// Gives the weights of that name, which must have that shape.
pub type Weights<'w> = &'w dyn Fn(&str, &[usize]) -> Result<Tensor>;

/// A value in the graph.
#[derive(Clone)]
struct Features {
    name: String,
    channels: usize,
}

struct Builder<'w> {
    model: Model,
    weights: Weights<'w>,
}

// ANCHOR: network
/// `width` is the channels of the first layer.
pub fn build(width: usize, weights: Weights) -> Result<Model> {
    let model = Model::default().input("images", "batch 3 rows columns");
    let mut graph = Builder { model, weights };
    let images = Features { name: "images".into(), channels: 3 };

    // The stem quarters each side.
    let mut x = graph.conv_and_norm(&images, ("conv1", "bn1"), width, 7, 2)?;
    x = graph.node("Relu", &x, &[], vec![]);
    x = graph.node("MaxPool", &x, &[], window(3, 2));

    // Four stages of two blocks. Each later stage halves the sides, and doubles the channels.
    for stage in 0..4 {
        let channels = width << stage;
        let stride = if stage == 0 { 1 } else { 2 };
        x = graph.block(&x, &format!("layer{}.0", stage + 1), channels, stride)?;
        x = graph.block(&x, &format!("layer{}.1", stage + 1), channels, 1)?;
    }

    // Each channel's mean, and then a logit for each class.
    x = graph.node("GlobalAveragePool", &x, &[], vec![]);
    x = graph.node("Flatten", &x, &[], vec![]);
    let weights = graph.store("fc.weight", &[CLASSES, x.channels])?;
    let bias = graph.store("fc.bias", &[CLASSES])?;
    let model = graph.model.node_with(
        "Gemm",
        &[&x.name, &weights, &bias],
        "logits",
        vec![int("transB", 1)],
    );
    Ok(model.output("logits", &format!("batch {CLASSES}")))
}
// ANCHOR_END: network

// ANCHOR: window
/// A square window, padded so that only its stride shrinks the picture.
fn window(side: i64, stride: i64) -> Vec<Attribute> {
    vec![
        ints("kernel_shape", &[side; 2]),
        ints("strides", &[stride; 2]),
        ints("pads", &[side / 2; 4]),
    ]
}
// ANCHOR_END: window

impl Builder<'_> {
    // ANCHOR: block
    /// A residual block: two convolutions, whose result is added to what came in.
    fn block(
        &mut self,
        x: &Features,
        name: &str,
        channels: usize,
        stride: i64,
    ) -> Result<Features> {
        let part = |part: &str| format!("{name}.{part}");
        let mut y = self.conv_and_norm(x, (&part("conv1"), &part("bn1")), channels, 3, stride)?;
        y = self.node("Relu", &y, &[], vec![]);
        y = self.conv_and_norm(&y, (&part("conv2"), &part("bn2")), channels, 3, 1)?;

        // If the block changes the shape, a 1×1 convolution brings the input into line.
        let mut shortcut = x.clone();
        if stride != 1 {
            let names = (&*part("downsample.0"), &*part("downsample.1"));
            shortcut = self.conv_and_norm(x, names, channels, 1, stride)?;
        }
        y = self.node("Add", &y, &[&shortcut.name], vec![]);
        Ok(self.node("Relu", &y, &[], vec![]))
    }
    // ANCHOR_END: block

    // ANCHOR: conv_and_norm
    /// A convolution to so many `channels`, with a window of that `side`, and then a batch norm.
    fn conv_and_norm(
        &mut self,
        x: &Features,
        (conv, norm): (&str, &str),
        channels: usize,
        side: i64,
        stride: i64,
    ) -> Result<Features> {
        let shape = [channels, x.channels, side as usize, side as usize];
        let weights = self.store(&format!("{conv}.weight"), &shape)?;
        let sums = Features { channels, ..self.node("Conv", x, &[&weights], window(side, stride)) };

        let gamma = self.store(&format!("{norm}.weight"), &[channels])?;
        let beta = self.store(&format!("{norm}.bias"), &[channels])?;
        let mean = self.store(&format!("{norm}.running_mean"), &[channels])?;
        let variance = self.store(&format!("{norm}.running_var"), &[channels])?;
        Ok(self.node("BatchNormalization", &sums, &[&gamma, &beta, &mean, &variance], vec![]))
    }
    // ANCHOR_END: conv_and_norm

    // ANCHOR: helpers
    /// Adds a node that takes `x`, and then the `others`.
    fn node(
        &mut self,
        operator: &str,
        x: &Features,
        others: &[&str],
        attributes: Vec<Attribute>,
    ) -> Features {
        let name = format!("{operator}{}", self.model.graph.node.len());
        let inputs = [&[&*x.name], others].concat();
        self.model = take(&mut self.model).node_with(operator, &inputs, &name, attributes);
        Features { name, channels: x.channels }
    }

    /// Puts those weights in the model, and returns their name.
    fn store(&mut self, name: &str, shape: &[usize]) -> Result<String> {
        let tensor = (self.weights)(name, shape)?;
        self.model = take(&mut self.model).stored(name, tensor);
        Ok(name.into())
    }
    // ANCHOR_END: helpers
}
