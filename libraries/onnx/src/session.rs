//! A model that has been checked and put on a device.

use crate::builtin::Call;
use crate::fuse::fuse;
use crate::model::check_inputs;
use crate::node::describe;
use crate::proto::{self, kind};
use crate::step::{Step, check_operators};
use crate::{Model, OPERATORS, Operator, Port, Unsupported, Value, order};
use anyhow::{Context, Result, bail, ensure};
use arrays::Array;
use gpu::Device;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

/// Before these, broadcasting worked differently. After them, `Gemm` does.
const OPSETS: RangeInclusive<i64> = 7..=28;

/// A model that is ready to run, with its weights on a device.
pub struct Session {
    device: Device,
    inputs: Vec<Port>,
    outputs: Vec<Port>,
    weights: HashMap<String, Value>,
    steps: Vec<Step>,
}

impl Session {
    /// Checks the graph, puts it in order, and uploads the weights. A convolution takes over the batch
    /// norm, addition and ReLU that follow it.
    pub fn new(device: &Device, model: &Model) -> Result<Self> {
        let mut session = Self::with_operators(device, model, &OPERATORS)?;
        session.steps = fuse(session.steps, &mut session.weights, &session.outputs);
        session.mark_last_uses();
        Ok(session)
    }

    /// As [`new`](Self::new), with your own list in place of [`OPERATORS`]. It comes before the runner's
    /// other operators. Every node runs by itself, since yours may mean anything.
    pub fn with_operators(device: &Device, model: &Model, operators: &[Operator]) -> Result<Self> {
        let (opset, inputs, outputs) = (model.opset, model.inputs(), model.outputs());
        let (first, last) = OPSETS.into_inner();
        ensure!(
            OPSETS.contains(&opset),
            Unsupported(format!("it uses opset {opset}, and {first} to {last} are supported"))
        );
        check_operators(&model.graph, operators)?;
        let (mut steps, mut constants) = (Vec::new(), Vec::new());
        for node in order::sorted(&model.graph)? {
            match &*node.op_type {
                "Constant" => constant(node).map(|stored| constants.push(stored)),
                _ => Step::new(node.clone(), opset, operators).map(|step| steps.push(step)),
            }
            .with_context(|| format!("cannot use {}", describe(node)))?;
        }
        inputs.iter().chain(&outputs).try_for_each(Port::check_type)?;
        let load = |stored: &proto::Tensor| {
            let value = Value::load(device, stored, model.path.as_deref());
            Ok((
                stored.name.clone(),
                value.with_context(|| format!("cannot load `{}`", stored.name))?,
            ))
        };
        let weights =
            model.graph.initializer.iter().chain(&constants).map(load).collect::<Result<_>>()?;
        let mut session = Self { device: device.clone(), inputs, outputs, weights, steps };
        session.mark_last_uses();
        Ok(session)
    }

    /// Queues the whole graph. Inputs and outputs are in the model's order, and on the device.
    pub fn run(&self, inputs: Vec<Array>) -> Result<Vec<Array>> {
        let outputs = self.run_values(inputs.into_iter().map(Value::from).collect())?;
        let finish = |(value, port): (Value, &Port)| {
            value.into_array().with_context(|| format!("cannot give `{}`", port.name))
        };
        outputs.into_iter().zip(&self.outputs).map(finish).collect()
    }

    /// As [`run`](Self::run), for a model that takes or gives whole numbers too.
    pub fn run_values(&self, inputs: Vec<Value>) -> Result<Vec<Value>> {
        check_inputs(&self.inputs, &inputs.iter().map(Value::shape).collect::<Vec<_>>())?;
        for (port, input) in self.inputs.iter().zip(&inputs) {
            port.check_given(input.element())?;
        }
        // ANCHOR: run
        let mut values = self.weights.clone();
        for (port, input) in self.inputs.iter().zip(inputs) {
            values.insert(port.name.clone(), input);
        }
        for step in &self.steps {
            // `proto` is the node as the file has it, with the names of its inputs and output.
            let proto = &step.node.proto;
            let mut inputs = Vec::with_capacity(proto.input.len());
            for name in &proto.input {
                inputs.push(values.get(name));
            }
            let call = Call { node: &step.node, device: &self.device, inputs };
            let result =
                step.run(&call).with_context(|| format!("cannot run {}", describe(proto)))?;
            values.insert(proto.output[0].clone(), result);
            // Their memory goes back to the pool, for the next step to use.
            for name in &step.finished {
                values.remove(name);
            }
        }
        // ANCHOR_END: run
        Ok(self.outputs.iter().map(|port| values[&port.name].clone()).collect())
    }

    /// Also drops the weights that nothing uses.
    fn mark_last_uses(&mut self) {
        let mut needed: HashSet<String> =
            self.outputs.iter().map(|port| port.name.clone()).collect();
        for step in self.steps.iter_mut().rev() {
            step.finished = step.node.proto.input.clone();
            step.finished.retain(|name| needed.insert(name.clone()));
        }
        self.weights.retain(|name, _| needed.contains(name));
    }
}

/// A `Constant` node's value, as if it had been stored with the weights.
fn constant(node: &proto::Node) -> Result<proto::Tensor> {
    let ([value], [name]) = (&node.attribute[..], &node.output[..]) else {
        bail!("it needs one attribute and one output")
    };
    let floats = |dims, float_data| proto::Tensor {
        dims,
        float_data,
        data_type: proto::FLOAT,
        ..Default::default()
    };
    let ints = |dims, int64_data| proto::Tensor {
        dims,
        int64_data,
        data_type: proto::INT64,
        ..Default::default()
    };
    let tensor = match (&*value.name, value.kind) {
        ("value", kind::TENSOR) => value.t.clone().unwrap_or_default(),
        ("value_float", kind::FLOAT) => floats(vec![], vec![value.f()]),
        ("value_floats", kind::FLOATS) => {
            floats(vec![value.floats.len() as i64], value.floats.clone())
        }
        ("value_int", kind::INT) => ints(vec![], vec![value.i()]),
        ("value_ints", kind::INTS) => ints(vec![value.ints.len() as i64], value.ints.clone()),
        (other, _) => {
            bail!(Unsupported(format!(
                "its attribute `{other}` is not supported; it may hold float32 or int64"
            )))
        }
    };
    Ok(proto::Tensor { name: name.clone(), ..tensor })
}
