//! The operators that convolutional networks and text encoders add to [`OPERATORS`](crate::OPERATORS).
//!
//! These see each input as a [`Value`], so they can take whole numbers of any shape, and inputs that
//! are left out.

mod functions;
mod layout;
pub mod norms;
mod picking;
pub mod whole;
pub mod windows;

pub use picking::concat_floats;

use crate::{Node, Value};
use anyhow::{Context, Result, ensure};
use arrays::ArrayView;
use gpu::Device;
use kernels::{arrays as elementwise, encoder};
use std::ops::RangeInclusive;

/// As an [`Operator`](crate::Operator), for one that takes a [`Call`].
pub struct Builtin {
    pub name: &'static str,
    pub inputs: RangeInclusive<usize>,
    pub attributes: &'static [&'static str],
    pub run: Run,
}

pub type Run = fn(&Call) -> Result<Value>;

const fn builtin(
    name: &'static str,
    inputs: RangeInclusive<usize>,
    attributes: &'static [&'static str],
    run: Run,
) -> Builtin {
    Builtin { name, inputs, attributes, run }
}

const CONV: &[&str] = &["auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"];
const MAX_POOL: &[&str] =
    &["auto_pad", "ceil_mode", "dilations", "kernel_shape", "pads", "storage_order", "strides"];
const AVERAGE_POOL: &[&str] =
    &["auto_pad", "ceil_mode", "count_include_pad", "dilations", "kernel_shape", "pads", "strides"];
const BATCH_NORM: &[&str] = &["epsilon", "momentum", "spatial", "training_mode"];

pub static BUILTINS: [Builtin; 21] = [
    builtin("Conv", 2..=3, CONV, |call| windows::conv(call, false)),
    builtin("MaxPool", 1..=1, MAX_POOL, windows::max_pool),
    builtin("AveragePool", 1..=1, AVERAGE_POOL, windows::average_pool),
    builtin("GlobalMaxPool", 1..=1, &[], windows::global_max_pool),
    builtin("GlobalAveragePool", 1..=1, &[], windows::global_average_pool),
    builtin("BatchNormalization", 5..=5, BATCH_NORM, norms::batch_norm),
    builtin("LayerNormalization", 2..=3, &["axis", "epsilon", "stash_type"], norms::layer_norm),
    builtin("ReduceMean", 1..=2, &["axes", "keepdims", "noop_with_empty_axes"], norms::reduce_mean),
    builtin("Pow", 2..=2, &[], functions::pow),
    builtin("Sqrt", 1..=1, &[], |call| functions::map(call, elementwise::square_root)),
    builtin("Erf", 1..=1, &[], |call| functions::map(call, encoder::error_function)),
    builtin("Gelu", 1..=1, &["approximate"], functions::gelu),
    // `saturate` and `round_mode` bear only on 8-bit floats, to which it does not cast.
    builtin("Cast", 1..=1, &["round_mode", "saturate", "to"], functions::cast),
    builtin("Unsqueeze", 1..=2, &["axes"], layout::unsqueeze),
    builtin("Squeeze", 1..=2, &["axes"], layout::squeeze),
    builtin("Expand", 2..=2, &[], layout::expand),
    builtin("Gather", 2..=2, &["axis"], picking::gather),
    builtin("Slice", 1..=5, &["axes", "ends", "starts"], picking::slice),
    builtin("Where", 3..=3, &[], picking::choose),
    // PyTorch uses these two to work out the shape for an `Expand`.
    builtin("ConstantOfShape", 1..=1, &["value"], layout::constant_of_shape),
    builtin("Equal", 2..=2, &[], whole::equal),
];

/// A node, with its inputs.
pub struct Call<'a> {
    pub node: &'a Node,
    pub device: &'a Device,
    /// `None` for one that is left out.
    pub inputs: Vec<Option<&'a Value>>,
}

impl<'a> Call<'a> {
    pub fn optional(&self, input: usize) -> Option<&'a Value> {
        self.inputs.get(input).copied().flatten()
    }

    pub fn value(&self, input: usize) -> Result<&'a Value> {
        self.optional(input).with_context(|| format!("its input {input} is left out"))
    }

    fn floats(&self, input: usize) -> Result<ArrayView<'a>> {
        self.value(input)?.floats()
    }

    /// An input that lists sizes.
    fn sizes(&self, input: usize) -> Result<Vec<usize>> {
        let given: Vec<i64> = self.value(input)?.whole()?.iter().collect();
        let sizes: Option<_> = given.iter().map(|size| usize::try_from(*size).ok()).collect();
        sizes.with_context(|| format!("the shape {given:?} has a negative size"))
    }

    /// A list that was the attribute `name`, and is an input `since` some opset.
    fn list(&self, name: &str, input: usize, since: i64) -> Result<Option<Vec<i64>>> {
        let attribute = self.node.ints(name)?;
        if self.node.opset < since {
            ensure!(self.inputs.len() == 1, "before opset {since}, `{name}` is an attribute");
            return Ok(attribute.map(Vec::from));
        }
        ensure!(attribute.is_none(), "from opset {since} on, `{name}` is an input");
        self.optional(input).map(|list| Ok(list.whole()?.iter().collect())).transpose()
    }
}

/// Axes of a tensor of that `rank`, each counted from the front.
fn axes_from_front(axes: &[i64], rank: usize) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for &given in axes {
        let axis = place_from_front(given, rank);
        let axis = axis.with_context(|| format!("a tensor of {rank} axes has no axis {given}"))?;
        ensure!(!found.contains(&axis), "{axes:?} names an axis twice");
        found.push(axis);
    }
    Ok(found)
}

/// One of `len` places. A negative number counts from the end.
fn place_from_front(given: i64, len: usize) -> Option<usize> {
    let place = usize::try_from(if given < 0 { given + len as i64 } else { given });
    place.ok().filter(|place| *place < len)
}
