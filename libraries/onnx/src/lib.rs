//! Reads, writes and runs ONNX models, on the course's kernels.

#![warn(missing_docs)]

mod model;
mod node;
mod operators;
mod order;
mod product;
pub mod proto;
mod session;
mod tensor;
pub mod writer;

pub use model::{MOST_BYTES, Model, Port, check_inputs};
pub use node::Node;
pub use operators::{OPERATORS, Operator};
pub use session::Session;
pub use tensor::Tensor;
