//! The chapter's sections.

pub mod digits;
pub mod matmul;
pub mod own_file;

use onnx::Model;
use onnx_runtime::INSTALL;

fn describe(model: &Model) {
    println!("opset   {}", model.opset);
    model.inputs().iter().for_each(|port| println!("input   {port}"));
    for stored in model.graph.initializer.iter() {
        println!("stored  `{}`: {:?}", stored.name, stored.dims);
    }
    for node in model.graph.node.iter() {
        println!(
            "node    {} = {}({})",
            node.output.join(", "),
            node.op_type,
            node.input.join(", ")
        );
    }
    model.outputs().iter().for_each(|port| println!("output  {port}"));
}

fn left_out(what: &str) {
    println!("ONNX Runtime is not installed, so {what} is left out. To install it:\n  {INSTALL}");
}
