//! Making models: [`onnx::writer`], and one more.

pub use onnx::writer::*;

use anyhow::Result;
use learning::{Network, Scaler};
use onnx::Model;

// ANCHOR: network
/// Chapter 10's network, with its scaler in front, so that it takes examples as they come.
pub fn network(scaler: &Scaler, network: &Network) -> Result<Model> {
    let hidden = &network.hidden;
    let output = &network.output;
    let features = scaler.mean.len();
    let classes = output.bias.len();
    let model = Model::default()
        .input("features", &format!("batch {features}"))
        .output("chances", &format!("batch {classes}"))
        .weights("mean", &scaler.mean)?
        .weights("scale", &scaler.scale)?
        .weights("w1", &hidden.weights)?
        .weights("b1", &hidden.bias)?
        .weights("w2", &output.weights)?
        .weights("b2", &output.bias)?
        .node("Sub", &["features", "mean"], "centred")
        .node("Mul", &["centred", "scale"], "scaled")
        .node("Gemm", &["scaled", "w1", "b1"], "sums")
        .node("Relu", &["sums"], "hidden")
        .node("Gemm", &["hidden", "w2", "b2"], "logits")
        .node("Softmax", &["logits"], "chances");
    Ok(model)
}
// ANCHOR_END: network
