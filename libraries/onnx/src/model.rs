//! A model as a file holds it. Nothing here touches a device.

use crate::Unsupported;
use crate::proto::{self, Dimension};
use crate::stored::element_bytes;
use anyhow::{Context, Result, anyhow, bail, ensure};
use prost::Message;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The most bytes in a model's file, and in any one tensor.
pub const MOST_BYTES: u64 = 1 << 30;

/// An ONNX model, on the host.
#[derive(Debug, Clone)]
pub struct Model {
    /// Its nodes, weights, inputs and outputs.
    pub graph: proto::Graph,
    /// The version of the standard operators that it was written for.
    pub opset: i64,
    /// Where it was read from. Its weights may be in files beside it.
    pub(crate) path: Option<PathBuf>,
}

/// An input or an output.
#[derive(Debug, Clone)]
pub struct Port {
    /// What the graph calls it.
    pub name: String,
    element: i32,
    shape: Option<Vec<Dimension>>,
}

impl Model {
    /// The file that it was read from, if it was. Its weights may be in files beside that.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The files beside it that hold its weights, if it was read from a file.
    pub fn weight_files(&self) -> BTreeSet<PathBuf> {
        let mut files = BTreeSet::new();
        let Some(path) = self.path() else { return files };
        for tensor in &self.graph.initializer {
            let location = tensor.external_data.iter().find(|entry| entry.key == "location");
            files.extend(location.map(|entry| path.with_file_name(&entry.value)));
        }
        files
    }

    /// Reads a file of up to [`MOST_BYTES`].
    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            let claimed = file.metadata()?.len();
            ensure!(claimed <= MOST_BYTES, "it has {claimed} bytes, and the limit is 1 GiB");
            file.take(MOST_BYTES).read_to_end(&mut bytes)?;
            Ok(Self { path: Some(path.into()), ..Self::from_bytes(&bytes)? })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// As [`open`](Self::open), for a file that is in memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        const BROKEN: &str = "it is cut short, or is not an ONNX file";
        let model = proto::Model::decode(bytes).map_err(|error| anyhow!("{BROKEN} ({error})"))?;
        let graph = model.graph.context(format!("{BROKEN}: it has no graph"))?;
        let standard = model.opset_import.iter().find(|set| is_standard(&set.domain));
        let opset = standard.context(format!("{BROKEN}: it names no opset"))?.version;
        Ok(Self { graph, opset, path: None })
    }

    /// What [`save`](Self::save) would write.
    pub fn to_bytes(&self) -> Vec<u8> {
        let model = proto::Model {
            ir_version: 8,
            producer_name: "GPU Programming in Rust".into(),
            graph: Some(self.graph.clone()),
            opset_import: vec![proto::OperatorSet { domain: String::new(), version: self.opset }],
        };
        model.encode_to_vec()
    }

    /// Writes an ONNX file.
    pub fn save(&self, path: &Path) -> Result<()> {
        std::fs::write(path, self.to_bytes())
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// What must be given. Older exporters list the weights as inputs too; those are left out.
    pub fn inputs(&self) -> Vec<Port> {
        let is_stored =
            |name: &str| self.graph.initializer.iter().any(|tensor| tensor.name == name);
        self.graph.input.iter().filter(|input| !is_stored(&input.name)).map(Port::from).collect()
    }

    /// What it gives, in order.
    pub fn outputs(&self) -> Vec<Port> {
        self.graph.output.iter().map(Port::from).collect()
    }
}

pub(crate) fn is_standard(domain: &str) -> bool {
    matches!(domain, "" | "ai.onnx")
}

/// An error that lists the ports, unless there are that many.
pub fn check_input_count(ports: &[Port], given: usize) -> Result<()> {
    let all = || ports.iter().map(Port::to_string).collect::<Vec<_>>().join("; ");
    let wanted = ports.len();
    ensure!(
        wanted == given,
        "the model takes {wanted} input(s) ({}), and was given {given}",
        all()
    );
    Ok(())
}

/// Checks each shape against its port. A named size must be the same wherever it appears.
pub fn check_inputs(ports: &[Port], shapes: &[&[usize]]) -> Result<()> {
    check_input_count(ports, shapes.len())?;
    let mut named = HashMap::new();
    for (port, found) in ports.iter().zip(shapes) {
        let Some(wanted) = &port.shape else { continue };
        let fits = |(wanted, found): (&Dimension, &usize)| {
            wanted.dim_value.is_none_or(|side| side < 0 || side as usize == *found)
        };
        if wanted.len() != found.len() || !wanted.iter().zip(*found).all(fits) {
            let moved = matches!(found, [n, h, w, c] if wanted.len() == 4 && wanted.iter().zip([n, c, h, w]).all(fits));
            let advice = if moved {
                "; the channels must come second, so transpose it by (0, 3, 1, 2)"
            } else {
                ""
            };
            bail!("the model takes {port}, and was given the shape {found:?}{advice}");
        }
        for (name, side) in wanted
            .iter()
            .zip(*found)
            .filter_map(|(wanted, side)| Some((wanted.dim_param.as_ref()?, side)))
        {
            let first = *named.entry(name).or_insert(side);
            ensure!(
                first == side || name.is_empty(),
                "`{name}` is {side} in the input `{}`, and was {first} before",
                port.name
            );
        }
    }
    Ok(())
}

impl Port {
    /// Its type, as [`proto`] numbers them.
    pub fn element(&self) -> i32 {
        self.element
    }

    /// An error, unless it takes numbers of that type.
    pub fn check_given(&self, element: i32) -> Result<()> {
        let given = proto::type_name(element);
        ensure!(element == self.element, "the model takes {self}, and was given {given}");
        Ok(())
    }

    pub(crate) fn check_type(&self) -> Result<()> {
        let is_known = element_bytes(self.element).is_some();
        ensure!(is_known, Unsupported::type_of(&format!("`{}`", self.name), self.element));
        Ok(())
    }
}

impl From<&proto::ValueInfo> for Port {
    fn from(info: &proto::ValueInfo) -> Self {
        let tensor = info.kind.clone().and_then(|kind| kind.tensor_type).unwrap_or_default();
        Self {
            name: info.name.clone(),
            element: tensor.elem_type,
            shape: tensor.shape.map(|shape| shape.dim),
        }
    }
}

/// As `` `pixels`: float32 [batch, 64] ``.
impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let side = |side: &Dimension| {
            side.dim_value
                .map(|size| size.to_string())
                .or(side.dim_param.clone())
                .unwrap_or("?".into())
        };
        let shape = self
            .shape
            .as_ref()
            .map(|sides| format!(" [{}]", sides.iter().map(side).collect::<Vec<_>>().join(", ")));
        write!(
            f,
            "`{}`: {}{}",
            self.name,
            proto::type_name(self.element),
            shape.unwrap_or_default()
        )
    }
}
