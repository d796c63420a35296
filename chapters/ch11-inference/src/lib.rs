//! Chapter 11's experiments, which the benchmarks run too. Its library is [`onnx`].

pub mod experiments;
pub mod writer;

pub use experiments::ALL as EXPERIMENTS;

// Programs written against the release look for these here.
pub use onnx::{MOST_BYTES, Model, Node, OPERATORS, Operator, Port, Session, Tensor, proto};
pub use onnx_runtime as runtime;
