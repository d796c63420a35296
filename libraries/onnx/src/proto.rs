//! The parts of ONNX's file format that the runner needs. Each number is a field's tag in
//! <https://github.com/onnx/onnx/blob/main/onnx/onnx.proto>; other fields are passed over.

use prost::Message;

/// The value of `data_type` and `elem_type` for `float32`.
pub const FLOAT: i32 = 1;
/// As [`FLOAT`], for `int64`.
pub const INT64: i32 = 7;
/// As [`FLOAT`], for `int32`.
pub const INT32: i32 = 6;
/// As [`FLOAT`], for `bool`.
pub const BOOL: i32 = 9;

/// The name of such a value.
pub fn type_name(number: i32) -> String {
    let names = "float32 uint8 int8 uint16 int16 int32 int64 string bool float16 float64 uint32 uint64 complex64 complex128 bfloat16";
    let name = names.split(' ').zip(1..).find(|(_, own)| *own == number);
    name.map_or(format!("type {number}"), |(name, _)| name.into())
}

/// Values of an attribute's `kind`.
pub mod kind {
    /// It is in `f`.
    pub const FLOAT: i32 = 1;
    /// It is in `i`.
    pub const INT: i32 = 2;
    /// It is in the `raw_data` of `t`, as UTF-8.
    pub const TEXT: i32 = 3;
    /// It is in `t`.
    pub const TENSOR: i32 = 4;
    /// It is in `floats`.
    pub const FLOATS: i32 = 6;
    /// It is in `ints`.
    pub const INTS: i32 = 7;
}

// ANCHOR: model
/// A whole file.
#[derive(Clone, PartialEq, Message)]
pub struct Model {
    /// The version of the file format.
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    /// The program that wrote it.
    #[prost(string, tag = "2")]
    pub producer_name: String,
    /// What it computes.
    #[prost(message, optional, tag = "7")]
    pub graph: Option<Graph>,
    /// The operators that it was written for.
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSet>,
}
// ANCHOR_END: model

/// A family of operators, at one version.
#[derive(Clone, PartialEq, Message)]
pub struct OperatorSet {
    /// Empty or `ai.onnx` for the standard ones.
    #[prost(string, tag = "1")]
    pub domain: String,
    /// The opset.
    #[prost(int64, tag = "2")]
    pub version: i64,
}

// ANCHOR: graph
/// Nodes, joined by the names of their values.
#[derive(Clone, PartialEq, Message)]
pub struct Graph {
    /// The steps.
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<Node>,
    /// For people to read.
    #[prost(string, tag = "2")]
    pub name: String,
    /// The weights.
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<Tensor>,
    /// What must be given. Older exporters list the weights here too.
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfo>,
    /// What it gives.
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfo>,
}
// ANCHOR_END: graph

// ANCHOR: node
/// One step of a graph.
#[derive(Clone, PartialEq, Message)]
pub struct Node {
    /// The names of the values that it takes.
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    /// The names of those that it makes.
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    /// For people to read.
    #[prost(string, tag = "3")]
    pub name: String,
    /// Its operator, such as `MatMul`.
    #[prost(string, tag = "4")]
    pub op_type: String,
    /// The operator's settings.
    #[prost(message, repeated, tag = "5")]
    pub attribute: Vec<Attribute>,
    /// Empty for a standard operator.
    #[prost(string, tag = "7")]
    pub domain: String,
}
// ANCHOR_END: node

/// One setting of a node.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Attribute {
    /// Such as `axis`.
    pub name: String,
    /// A number.
    pub f: Option<f32>,
    /// A whole number.
    pub i: Option<i64>,
    /// A tensor.
    pub t: Option<Tensor>,
    /// A list of numbers.
    pub floats: Vec<f32>,
    /// A list of whole numbers.
    pub ints: Vec<i64>,
    /// Which of those it holds: see [`kind`].
    pub kind: i32,
}

impl Attribute {
    /// Its number, or 0.
    pub fn f(&self) -> f32 {
        self.f.unwrap_or_default()
    }

    /// Its whole number, or 0.
    pub fn i(&self) -> i64 {
        self.i.unwrap_or_default()
    }
}

/// Its numbers are in one of the three lists, or in another file.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Tensor {
    /// Its shape.
    pub dims: Vec<i64>,
    /// Such as [`FLOAT`].
    pub data_type: i32,
    /// Its numbers, if they are `float32`.
    pub float_data: Vec<f32>,
    /// Its numbers, if they are whole numbers of any type.
    pub int64_data: Vec<i64>,
    /// What nodes call it.
    pub name: String,
    /// Its numbers as little-endian bytes.
    pub raw_data: Vec<u8>,
    /// The `location`, `offset` and `length` of its numbers, if they are in another file.
    pub external_data: Vec<Entry>,
}

/// One fact about a tensor's external data.
#[derive(Clone, PartialEq, Message)]
pub struct Entry {
    /// Which fact.
    #[prost(string, tag = "1")]
    pub key: String,
    /// A path or a number, as text.
    #[prost(string, tag = "2")]
    pub value: String,
}

/// An input or an output of a graph.
#[derive(Clone, PartialEq, Message)]
pub struct ValueInfo {
    /// What nodes call it.
    #[prost(string, tag = "1")]
    pub name: String,
    /// Its type.
    #[prost(message, optional, tag = "2")]
    pub kind: Option<Type>,
}

/// The type of a value.
#[derive(Clone, PartialEq, Message)]
pub struct Type {
    /// `None` for what is not a tensor, such as a sequence.
    #[prost(message, optional, tag = "1")]
    pub tensor_type: Option<TensorType>,
}

/// The type of a tensor.
#[derive(Clone, PartialEq, Message)]
pub struct TensorType {
    /// Such as [`FLOAT`].
    #[prost(int32, tag = "1")]
    pub elem_type: i32,
    /// `None` if even its number of axes is open.
    #[prost(message, optional, tag = "2")]
    pub shape: Option<Shape>,
}

/// A shape, whose sizes may be open.
#[derive(Clone, PartialEq, Message)]
pub struct Shape {
    /// One for each axis.
    #[prost(message, repeated, tag = "1")]
    pub dim: Vec<Dimension>,
}

/// A size, a name such as `batch`, or neither.
#[derive(Clone, PartialEq, Message)]
pub struct Dimension {
    /// The size.
    #[prost(int64, optional, tag = "1")]
    pub dim_value: Option<i64>,
    /// The name.
    #[prost(string, optional, tag = "2")]
    pub dim_param: Option<String>,
}
