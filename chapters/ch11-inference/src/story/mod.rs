//! The chapter's sections.

pub mod digits;
pub mod matmul;
pub mod own_file;

use course::grouped;
use onnx::Model;
use onnx::proto::{Graph, Tensor};
use onnx_runtime::INSTALL;
use std::collections::BTreeMap;

/// A model with more nodes and weights than this is summed up, and not listed.
const MOST_LISTED: usize = 30;

fn describe(model: &Model) {
    println!("opset   {}", model.opset);
    model.inputs().iter().for_each(|port| println!("input   {port}"));
    let graph = &model.graph;
    if graph.node.len() + graph.initializer.len() <= MOST_LISTED {
        list(graph)
    } else {
        sum_up(graph)
    }
    model.outputs().iter().for_each(|port| println!("output  {port}"));
}

fn list(graph: &Graph) {
    for stored in &graph.initializer {
        println!("stored  `{}`: {:?}", stored.name, stored.dims);
    }
    for node in &graph.node {
        println!(
            "node    {} = {}({})",
            node.output.join(", "),
            node.op_type,
            node.input.join(", ")
        );
    }
}

fn sum_up(graph: &Graph) {
    let len = |stored: &Tensor| {
        stored.dims.iter().fold(1u64, |all, side| all.saturating_mul(*side as u64))
    };
    let numbers = graph.initializer.iter().map(len).fold(0, u64::saturating_add);
    println!("stored  {} numbers, in {} tensors", grouped(numbers), graph.initializer.len());
    let mut counts = BTreeMap::<&str, usize>::new();
    for node in &graph.node {
        *counts.entry(&node.op_type).or_default() += 1;
    }
    println!("nodes   {}, of these operators:", grouped(graph.node.len() as u64));
    let counts: Vec<String> =
        counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
    for line in counts.chunks(6) {
        println!("        {}", line.join(", "));
    }
}

fn left_out(what: &str) {
    println!("ONNX Runtime is not installed, so {what} is left out. To install it:\n  {INSTALL}");
}
