//! A node, matched with the function that runs it.

use crate::builtin::{self, BUILTINS, Call, whole, windows};
use crate::model::is_standard;
use crate::proto::{self, INT64};
use crate::{Node, Operator, Tensor, Unsupported, Value};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub struct Step {
    pub node: Node,
    pub how: How,
    /// The values that nothing needs after this step.
    pub finished: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum How {
    /// By an [`Operator`] from the session's list.
    Listed(fn(&Node, &[Tensor]) -> Result<Tensor>),
    Builtin(builtin::Run),
    /// By a convolution that has a ReLU fused into it.
    Rectified,
}

/// How to run that node, how many inputs it may have, and which attributes.
fn look_up(
    node: &proto::Node,
    operators: &[Operator],
) -> Option<(How, RangeInclusive<usize>, &'static [&'static str])> {
    let listed = operators.iter().find(|operator| operator.name == node.op_type);
    let builtin = BUILTINS.iter().find(|operator| operator.name == node.op_type);
    listed
        .map(|found| (How::Listed(found.run), found.inputs.clone(), found.attributes))
        .or(builtin.map(|found| (How::Builtin(found.run), found.inputs.clone(), found.attributes)))
        .filter(|_| is_standard(&node.domain))
}

/// An error that names every operator which the graph needs and the runner lacks.
pub fn check_operators(graph: &proto::Graph, operators: &[Operator]) -> Result<()> {
    let mut missing = BTreeMap::<String, usize>::new();
    for node in &graph.node {
        let name = node.op_type.escape_debug();
        if !is_standard(&node.domain) {
            *missing.entry(format!("{name} from `{}`", node.domain.escape_debug())).or_default() +=
                1;
        } else if node.op_type != "Constant" && look_up(node, operators).is_none() {
            *missing.entry(name.to_string()).or_default() += 1;
        }
    }
    let with_count = |(name, count): (&String, &usize)| match count {
        1 => name.clone(),
        _ => format!("{name} ({count} nodes)"),
    };
    let names = missing.iter().map(with_count).collect::<Vec<_>>().join(", ");
    match missing.len() {
        0 => Ok(()),
        1 => bail!(Unsupported(format!("the operator {names} is not supported"))),
        count => bail!(Unsupported(format!("{count} operators are not supported: {names}"))),
    }
}

impl Step {
    pub fn new(mut node: proto::Node, opset: i64, operators: &[Operator]) -> Result<Self> {
        let Some((how, wanted, attributes)) = look_up(&node, operators) else {
            bail!(Unsupported("its operator is not supported".into()))
        };
        if let Some(unknown) =
            node.attribute.iter().find(|given| !attributes.contains(&&*given.name))
        {
            bail!(Unsupported(format!(
                "its attribute `{}` is not supported; it may have {attributes:?}",
                unknown.name
            )));
        }
        // An empty name stands for an input or an output that is left out.
        while node.input.pop_if(|name| name.is_empty()).is_some() {}
        while node.output.pop_if(|name| name.is_empty()).is_some() {}
        let given = node.input.iter().filter(|name| !name.is_empty()).count();
        let may_have_gaps = !matches!(how, How::Listed(_));
        ensure!(
            wanted.contains(&given)
                && wanted.contains(&node.input.len())
                && (may_have_gaps || given == node.input.len()),
            "it has {given} input(s), and needs from {} to {}",
            wanted.start(),
            wanted.end()
        );
        let outputs = node.output.len();
        ensure!(outputs == 1, Unsupported(format!("it has {outputs} outputs, and needs one")));
        Ok(Self { node: Node { proto: node, opset }, how, finished: Vec::new() })
    }

    pub fn run(&self, call: &Call) -> Result<Value> {
        let listed = match self.how {
            How::Listed(run) => run,
            How::Builtin(run) => return run(call),
            How::Rectified => return windows::conv(call, true),
        };
        let by_list = || {
            let tensors: Vec<Tensor> =
                call.inputs.iter().flatten().map(|value| value.to_tensor()).collect();
            listed(call.node, &tensors).map(Value::from)
        };
        match (call.optional(0), whole::version_of(&self.node.proto.op_type)) {
            // An `Operator` can take whole numbers only as a list of sizes, and most refuse even that.
            (Some(first), Some(on_host))
                if first.element() == INT64 && first.shape().len() == 1 =>
            {
                let are_lists = call.inputs.iter().flatten().all(|value| value.shape().len() == 1);
                match are_lists.then(by_list) {
                    Some(Err(error)) if error.is::<Unsupported>() => on_host(call),
                    Some(result) => result,
                    None => on_host(call),
                }
            }
            (Some(Value::Whole(_)), Some(on_host)) => on_host(call),
            _ => by_list(),
        }
    }
}
