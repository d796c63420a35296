//! Making one step of a convolution and the batch norm, addition and ReLU that follow it.

use crate::builtin::norms::scale_and_shift;
use crate::step::{How, Step};
use crate::{Port, Value};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;

/// The places of a convolution's inputs. Only a fused one has a residual.
const WEIGHTS: usize = 1;
const BIAS: usize = 2;
const RESIDUAL: usize = 3;

/// The steps must be of the standard operators. `stored` gains the weights that folding makes.
pub fn fuse(steps: Vec<Step>, stored: &mut HashMap<String, Value>, outputs: &[Port]) -> Vec<Step> {
    let mut readers = HashMap::<String, usize>::new();
    let inputs = steps.iter().flat_map(|step| &step.node.proto.input);
    for name in inputs.chain(outputs.iter().map(|port| &port.name)) {
        *readers.entry(name.clone()).or_default() += 1;
    }

    // ANCHOR: fuse
    let mut fused: Vec<Option<Step>> = Vec::new();
    // Where each convolution is whose result just one step reads.
    let mut convolutions = HashMap::<String, usize>::new();
    for mut step in steps {
        for input in 0..step.node.proto.input.len() {
            let Some(&at) = convolutions.get(&step.node.proto.input[input]) else { continue };
            // The convolution takes this step's place, since by now all that it needs has been made.
            if let Some(conv) = fused[at].take_if(|conv| absorb(conv, &step, input, stored)) {
                step = conv;
                break;
            }
        }
        let proto = &step.node.proto;
        if proto.op_type == "Conv" && readers.get(&proto.output[0]) == Some(&1) {
            convolutions.insert(proto.output[0].clone(), fused.len());
        }
        fused.push(Some(step));
    }
    // ANCHOR_END: fuse
    fused.into_iter().flatten().collect()
}

// ANCHOR: absorb
/// Has `conv` do the work of `next` too, if it can. Its result is that step's `input`.
fn absorb(conv: &mut Step, next: &Step, input: usize, stored: &mut HashMap<String, Value>) -> bool {
    let is_rectified = matches!(conv.how, How::Rectified);
    let has_residual = conv.node.proto.input.len() > RESIDUAL;
    match &*next.node.proto.op_type {
        _ if is_rectified => return false,
        "Relu" => conv.how = How::Rectified,
        "Add" if !has_residual => {
            conv.node.proto.input.resize(RESIDUAL, String::new());
            conv.node.proto.input.push(next.node.proto.input[1 - input].clone());
        }
        // One that cannot be folded runs by itself, and says then what is wrong with it, if anything.
        "BatchNormalization" if !has_residual && fold(conv, next, stored).is_ok() => {}
        _ => return false,
    }
    let proto = &mut conv.node.proto;
    let old_output = std::mem::replace(&mut proto.output[0], next.node.proto.output[0].clone());
    if proto.name.is_empty() {
        proto.name = old_output;
    }
    true
}
// ANCHOR_END: absorb

/// Gives `conv` new weights and a new bias, with the batch norm worked into them.
fn fold(conv: &mut Step, norm: &Step, stored: &mut HashMap<String, Value>) -> Result<()> {
    let constant = |step: &Step, input: usize| {
        stored.get(&step.node.proto.input[input]).context("it is not stored")?.floats()
    };
    let parameters =
        [constant(norm, 1)?, constant(norm, 2)?, constant(norm, 3)?, constant(norm, 4)?];
    let weights = constant(conv, WEIGHTS)?;
    let channels = weights.shape().get(..1).context("it has no axes")?;
    ensure!(norm.node.int("spatial", 1)? != 0 && parameters[0].shape() == channels);

    // ANCHOR: fold
    // (x ∗ weights + bias) · scale + shift = x ∗ (weights · scale) + (bias · scale + shift)
    let (scale, mut new_bias) = scale_and_shift(&norm.node, parameters)?;
    if conv.node.proto.input.len() > BIAS {
        new_bias.add_in_place(&(&constant(conv, BIAS)? * &scale)?)?;
    }
    // Each output channel's weights all take that channel's scale.
    let mut column = vec![1; weights.shape().len()];
    column[0] = scale.len();
    let new_weights = (&weights * &scale.reshape(&column)?)?;
    // ANCHOR_END: fold

    let inputs = &mut conv.node.proto.input;
    inputs.truncate(WEIGHTS);
    for (role, array) in [("weights", new_weights), ("bias", new_bias)] {
        let name = format!("the folded {role} of {}", norm.node.proto.output[0]);
        inputs.push(name.clone());
        stored.insert(name, array.into());
    }
    Ok(())
}
