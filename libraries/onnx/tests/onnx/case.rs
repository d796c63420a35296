//! Small models with seeded inputs, to run here and on ONNX Runtime.

use anyhow::{Context, Result, ensure};
use gpu::Device;
use onnx::proto::{self, Attribute, FLOAT, INT64, Tensor};
use onnx::{Model, Session, Value, Whole};
use onnx_runtime::{Provider, Runtime};
use rand::Rng;
use rand::rngs::SmallRng;

/// A model, and an input for each of its ports.
#[derive(Clone)]
pub struct Case {
    pub model: Model,
    pub inputs: Vec<Tensor>,
}

pub fn floats(random: &mut SmallRng, shape: &[usize], range: std::ops::Range<f32>) -> Tensor {
    Tensor::from_floats(
        shape,
        (0..shape.iter().product()).map(|_| random.random_range(range.clone())),
    )
}

pub fn whole(element: i32, shape: &[usize], numbers: impl IntoIterator<Item = i64>) -> Tensor {
    Value::from(Whole::new(element, shape, numbers).unwrap()).to_stored().unwrap()
}

pub fn list(numbers: &[i64]) -> Tensor {
    whole(INT64, &[numbers.len()], numbers.to_vec())
}

fn port(name: &str, elem_type: i32) -> proto::ValueInfo {
    let tensor_type = Some(proto::TensorType { elem_type, shape: None });
    proto::ValueInfo { name: name.into(), kind: Some(proto::Type { tensor_type }) }
}

impl Case {
    /// One node, whose output `y` is of its first input's type. A default tensor is an input left out.
    pub fn single(
        operator: &str,
        opset: i64,
        inputs: Vec<Tensor>,
        attributes: Vec<Attribute>,
    ) -> Self {
        let mut case = Self::empty(opset);
        let mut names = Vec::new();
        for (number, input) in inputs.into_iter().enumerate() {
            if input.data_type == 0 {
                names.push(String::new());
            } else {
                names.push(format!("x{number}"));
                case = case.input(&names[number], input);
            }
        }
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        case.model = case.model.node_with(operator, &names, "y", attributes);
        let element = case.inputs[0].data_type;
        case.giving(element)
    }

    pub fn empty(opset: i64) -> Self {
        let mut model = Model::default();
        model.opset = opset;
        Self { model, inputs: Vec::new() }
    }

    pub fn input(mut self, name: &str, input: Tensor) -> Self {
        self.model.graph.input.push(port(name, input.data_type));
        self.inputs.push(input);
        self
    }

    /// Has `y`, of that type, as its only output.
    pub fn giving(mut self, element: i32) -> Self {
        self.model.graph.output = vec![port("y", element)];
        self
    }

    pub fn also_giving(mut self, name: &str) -> Self {
        self.model.graph.output.push(port(name, FLOAT));
        self
    }

    /// By way of a file's bytes.
    pub fn run(&self, device: &Device) -> Result<Vec<Tensor>> {
        let session = Session::new(device, &Model::from_bytes(&self.model.to_bytes())?)?;
        let inputs = self.inputs.iter().map(|input| Value::from_stored(device, input));
        session.run_values(inputs.collect::<Result<_>>()?)?.iter().map(Value::to_stored).collect()
    }

    pub fn agrees(&self, device: &Device, runtime: &Runtime) -> Result<()> {
        let compare = || {
            let theirs = runtime.session(&self.model, Provider::Cpu)?.run_stored(&self.inputs)?;
            self.run(device)?.iter().zip(&theirs).try_for_each(|(ours, theirs)| same(ours, theirs))
        };
        let shapes: Vec<_> = self.inputs.iter().map(|input| &input.dims).collect();
        let nodes = &self.model.graph.node;
        compare().with_context(|| format!("in opset {}, {nodes:?} on {shapes:?}", self.model.opset))
    }
}

pub fn same(ours: &Tensor, theirs: &Tensor) -> Result<()> {
    ensure!(ours.dims == theirs.dims, "the shape {:?} should be {:?}", ours.dims, theirs.dims);
    if theirs.data_type != FLOAT {
        ensure!(ours == theirs, "{ours:?} should be {theirs:?}");
        return Ok(());
    }
    ensure!(ours.data_type == FLOAT, "it should be float32");
    for (ours, theirs) in ours.raw_data.as_chunks().0.iter().zip(theirs.raw_data.as_chunks().0) {
        let [ours, theirs] = [*ours, *theirs].map(f32::from_le_bytes);
        let is_near = (ours - theirs).abs() <= 1e-5 * theirs.abs().max(1.0);
        ensure!(
            is_near || ours == theirs || ours.is_nan() && theirs.is_nan(),
            "{ours} should be {theirs}"
        );
    }
    Ok(())
}
