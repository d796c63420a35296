//! Making models.

use crate::Model;
use crate::proto::{self, Attribute, Dimension, kind};
use anyhow::Result;
use arrays::Array;

impl Default for Model {
    fn default() -> Self {
        Self {
            graph: proto::Graph { name: "main".into(), ..Default::default() },
            opset: 17,
            path: None,
        }
    }
}

/// `sides` is such as `"batch 64"`: a number is a size, and a word is a name for any size.
fn port(name: &str, sides: &str) -> proto::ValueInfo {
    let side = |word: &str| match word.parse() {
        Ok(size) => Dimension { dim_value: Some(size), dim_param: None },
        Err(_) => Dimension { dim_value: None, dim_param: Some(word.into()) },
    };
    let shape = Some(proto::Shape { dim: sides.split_whitespace().map(side).collect() });
    let tensor_type = Some(proto::TensorType { elem_type: proto::FLOAT, shape });
    proto::ValueInfo { name: name.into(), kind: Some(proto::Type { tensor_type }) }
}

impl Model {
    /// Adds an input of `float32`. `sides` is such as `"batch 64"`, where a word stands for any size.
    pub fn input(mut self, name: &str, sides: &str) -> Self {
        self.graph.input.push(port(name, sides));
        self
    }

    /// Adds an output, as [`input`](Self::input) adds an input.
    pub fn output(mut self, name: &str, sides: &str) -> Self {
        self.graph.output.push(port(name, sides));
        self
    }

    /// Stores an array's numbers in the model.
    pub fn weights(self, name: &str, array: &Array) -> Result<Self> {
        Ok(self.stored(name, proto::Tensor::from_floats(array.shape(), array.to_vec()?)))
    }

    /// Stores a tensor in the model, under that name.
    pub fn stored(mut self, name: &str, tensor: proto::Tensor) -> Self {
        self.graph.initializer.push(proto::Tensor { name: name.into(), ..tensor });
        self
    }

    /// Adds a node that makes the value `output` from the values `inputs`.
    pub fn node(self, operator: &str, inputs: &[&str], output: &str) -> Self {
        self.node_with(operator, inputs, output, Vec::new())
    }

    /// As [`node`](Self::node), with attributes.
    pub fn node_with(
        mut self,
        operator: &str,
        inputs: &[&str],
        output: &str,
        attribute: Vec<Attribute>,
    ) -> Self {
        let input = inputs.iter().map(|name| name.to_string()).collect();
        self.graph.node.push(proto::Node {
            op_type: operator.into(),
            input,
            output: vec![output.into()],
            attribute,
            ..Default::default()
        });
        self
    }
}

/// An attribute that is a number.
pub fn float(name: &str, value: f32) -> Attribute {
    Attribute { name: name.into(), kind: kind::FLOAT, f: Some(value), ..Default::default() }
}

/// An attribute that is a whole number.
pub fn int(name: &str, value: i64) -> Attribute {
    Attribute { name: name.into(), kind: kind::INT, i: Some(value), ..Default::default() }
}

/// An attribute that is a list of whole numbers.
pub fn ints(name: &str, values: &[i64]) -> Attribute {
    Attribute { name: name.into(), kind: kind::INTS, ints: values.into(), ..Default::default() }
}

/// An attribute that is text.
pub fn text(name: &str, value: &str) -> Attribute {
    let t = Some(proto::Tensor { raw_data: value.into(), ..Default::default() });
    Attribute { name: name.into(), kind: kind::TEXT, t, ..Default::default() }
}

// ANCHOR: matmul
/// Y = X·W, for a square W that is stored in the model.
pub fn matmul(w: &Array) -> Result<Model> {
    let (side, _) = w.dim2()?;
    // A shape is written as text, such as "1 128 128".
    let shape = format!("1 {side} {side}");
    let mut model = Model::default();
    model = model.input("X", &shape);
    model = model.weights("W", w)?;
    model = model.node("MatMul", &["X", "W"], "Y");
    model = model.output("Y", &shape);
    Ok(model)
}
// ANCHOR_END: matmul
