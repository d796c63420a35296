//! Reads, writes and runs ONNX models, on the course's kernels.

#![warn(missing_docs)]

mod builtin;
mod fuse;
mod model;
mod node;
pub mod npy;
mod operators;
mod order;
mod product;
pub mod proto;
mod session;
mod shapes;
mod step;
mod stored;
mod tensor;
mod value;
mod wire;
pub mod writer;

pub use model::{MOST_BYTES, Model, Port, check_input_count, check_inputs};
pub use node::Node;
pub use operators::{OPERATORS, Operator};
pub use session::Session;
pub use tensor::Tensor;
pub use value::{Value, Whole};

/// The cause of an error, when the model may well be sound and only this runner falls short.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(String);

impl Unsupported {
    fn type_of(what: &str, element: i32) -> Self {
        let name = proto::type_name(element);
        Self(format!("{what} is of {name}, and only float32, int64, int32 and bool are supported"))
    }
}
