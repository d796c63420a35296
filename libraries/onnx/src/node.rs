//! One step of a graph, as an operator sees it.

use crate::proto::{self, Attribute, kind};
use anyhow::{Context, Result, ensure};

/// Its attributes are known to be among those that its operator lists.
pub struct Node {
    pub(crate) proto: proto::Node,
    /// The model's version of the standard operators, on which some of their meanings depend.
    pub opset: i64,
}

impl Node {
    fn attribute(&self, name: &str, (wanted, words): (i32, &str)) -> Result<Option<&Attribute>> {
        let found = self.proto.attribute.iter().find(|attribute| attribute.name == name);
        ensure!(
            found.is_none_or(|found| found.kind == wanted),
            "its attribute `{name}` must be {words}"
        );
        Ok(found)
    }

    /// An attribute that is a number, or `default` if the node has none of that name.
    pub fn float(&self, name: &str, default: f32) -> Result<f32> {
        Ok(self.attribute(name, (kind::FLOAT, "a float"))?.map_or(default, Attribute::f))
    }

    /// An attribute that is a whole number, or `default` if the node has none of that name.
    pub fn int(&self, name: &str, default: i64) -> Result<i64> {
        Ok(self.attribute(name, (kind::INT, "a whole number"))?.map_or(default, Attribute::i))
    }

    /// An attribute that is a list of whole numbers, if the node has it.
    pub fn ints(&self, name: &str) -> Result<Option<&[i64]>> {
        Ok(self
            .attribute(name, (kind::INTS, "a list of whole numbers"))?
            .map(|list| &list.ints[..]))
    }

    /// An attribute that is text, or `default` if the node has none of that name.
    pub fn text(&self, name: &str, default: &str) -> Result<String> {
        let Some(found) = self.attribute(name, (kind::TEXT, "text"))? else {
            return Ok(default.into());
        };
        let bytes = found.t.as_ref().map_or(&[][..], |text| &text.raw_data);
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    /// An attribute that is a tensor, if the node has it.
    pub fn tensor(&self, name: &str) -> Result<Option<&proto::Tensor>> {
        Ok(self.attribute(name, (kind::TENSOR, "a tensor"))?.and_then(|found| found.t.as_ref()))
    }

    /// The attribute `axis`, counted from the front. It may be at most `last`.
    pub fn axis(&self, default: i64, (rank, last): (usize, Option<usize>)) -> Result<usize> {
        let given = self.int("axis", default)?;
        let axis = usize::try_from(if given < 0 { given + rank as i64 } else { given }).ok();
        axis.filter(|axis| Some(*axis) <= last)
            .with_context(|| format!("a tensor of {rank} axes has no axis {given}"))
    }
}

/// As `` the MatMul node `fc1` ``. One with no name goes by its output's.
pub(crate) fn describe(node: &proto::Node) -> String {
    let name = Some(&node.name).filter(|name| !name.is_empty()).or(node.output.first());
    format!("the {} node `{}`", node.op_type, name.map_or("", String::as_str))
}
