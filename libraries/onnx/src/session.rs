//! A model that has been checked and put on a device.

use crate::model::{check_inputs, is_standard};
use crate::node::describe;
use crate::proto::{self, kind};
use crate::{Model, Node, OPERATORS, Operator, Port, Tensor, order};
use anyhow::{Context, Result, bail, ensure};
use arrays::Array;
use gpu::Device;
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// Before these, broadcasting worked differently. After them, `Gemm` does.
const OPSETS: RangeInclusive<i64> = 7..=28;

/// A model that is ready to run, with its weights on a device.
pub struct Session {
    inputs: Vec<Port>,
    outputs: Vec<Port>,
    weights: HashMap<String, Tensor>,
    steps: Vec<Step>,
}

struct Step {
    node: Node,
    operator: Operator,
    /// The values that nothing needs after this step.
    finished: Vec<String>,
}

impl Session {
    /// Checks the graph against [`OPERATORS`], puts it in order, and uploads the weights.
    pub fn new(device: &Device, model: &Model) -> Result<Self> {
        Self::with_operators(device, model, &OPERATORS)
    }

    /// As [`new`](Self::new), with your own list of operators.
    pub fn with_operators(device: &Device, model: &Model, operators: &[Operator]) -> Result<Self> {
        let (opset, inputs, outputs) = (model.opset, model.inputs(), model.outputs());
        ensure!(
            OPSETS.contains(&opset),
            "it uses opset {opset}, and {} to {} are supported",
            OPSETS.start(),
            OPSETS.end()
        );
        let (mut steps, mut constants) = (Vec::new(), Vec::new());
        for node in order::sorted(&model.graph)? {
            match &*node.op_type {
                "Constant" => constant(node).map(|stored| constants.push(stored)),
                _ => step(node.clone(), opset, operators).map(|step| steps.push(step)),
            }
            .with_context(|| format!("cannot use {}", describe(node)))?;
        }
        inputs.iter().chain(&outputs).try_for_each(Port::check_type)?;
        mark_last_uses(&mut steps, &outputs);
        let load = |stored: &proto::Tensor| {
            let tensor = Tensor::load(device, stored, model.path.as_deref());
            Ok((
                stored.name.clone(),
                tensor.with_context(|| format!("cannot load `{}`", stored.name))?,
            ))
        };
        let weights =
            model.graph.initializer.iter().chain(&constants).map(load).collect::<Result<_>>()?;
        Ok(Self { inputs, outputs, weights, steps })
    }

    /// Queues the whole graph. Inputs and outputs are in the model's order, and on the device.
    pub fn run(&self, inputs: Vec<Array>) -> Result<Vec<Array>> {
        check_inputs(&self.inputs, &inputs.iter().map(Array::shape).collect::<Vec<_>>())?;
        // ANCHOR: run
        let mut values = self.weights.clone();
        for (port, array) in self.inputs.iter().zip(inputs) {
            values.insert(port.name.clone(), Tensor::from(array));
        }
        for step in &self.steps {
            // `proto` is the node as the file has it, with the names of its inputs and output.
            let proto = &step.node.proto;
            let mut inputs = Vec::with_capacity(proto.input.len());
            for name in &proto.input {
                inputs.push(values[name].clone());
            }
            let run = step.operator.run;
            let result = run(&step.node, &inputs)
                .with_context(|| format!("cannot run {}", describe(proto)))?;
            values.insert(proto.output[0].clone(), result);
            // Their memory goes back to the pool, for the next step to use.
            for name in &step.finished {
                values.remove(name);
            }
        }
        // ANCHOR_END: run
        let outputs: Vec<Tensor> =
            self.outputs.iter().map(|port| values[&port.name].clone()).collect();
        drop(values);
        let finish = |(tensor, port): (Tensor, &Port)| {
            tensor.into_array().with_context(|| format!("cannot give `{}`", port.name))
        };
        outputs.into_iter().zip(&self.outputs).map(finish).collect()
    }
}

fn step(mut node: proto::Node, opset: i64, operators: &[Operator]) -> Result<Step> {
    ensure!(
        is_standard(&node.domain),
        "it is from `{}`, and only the standard operators are supported",
        node.domain
    );
    let Some(operator) = operators.iter().find(|operator| operator.name == node.op_type) else {
        let names: Vec<_> = operators.iter().map(|operator| operator.name).collect();
        bail!(
            "the operator {} is not supported; these are: {}, Constant",
            node.op_type,
            names.join(", ")
        )
    };
    if let Some(unknown) =
        node.attribute.iter().find(|given| !operator.attributes.contains(&&*given.name))
    {
        bail!(
            "its attribute `{}` is not supported; it may have {:?}",
            unknown.name,
            operator.attributes
        );
    }
    // An empty name stands for an input that is left out.
    while node.input.pop_if(|name| name.is_empty()).is_some() {}
    let (given, wanted) =
        (node.input.iter().filter(|name| !name.is_empty()).count(), &operator.inputs);
    ensure!(
        wanted.contains(&given) && given == node.input.len(),
        "it has {given} input(s), and needs from {} to {}",
        wanted.start(),
        wanted.end()
    );
    ensure!(node.output.len() == 1, "it has {} outputs, and needs one", node.output.len());
    Ok(Step { node: Node { proto: node, opset }, operator: operator.clone(), finished: Vec::new() })
}

fn mark_last_uses(steps: &mut [Step], outputs: &[Port]) {
    let mut needed: std::collections::HashSet<String> =
        outputs.iter().map(|port| port.name.clone()).collect();
    for step in steps.iter_mut().rev() {
        step.finished = step.node.proto.input.clone();
        step.finished.retain(|name| needed.insert(name.clone()));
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
            bail!("its attribute `{other}` is not supported; it may hold float32 or int64")
        }
    };
    Ok(proto::Tensor { name: name.clone(), ..tensor })
}
