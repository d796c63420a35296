//! The values that flow between a graph's nodes.

use crate::MOST_BYTES;
use crate::proto::{self, FLOAT, INT64};
use anyhow::{Context, Result, bail, ensure};
use arrays::{Array, ArrayView};
use gpu::Device;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Component, Path};
use std::rc::Rc;

const MOST_INTS: usize = 1024;

// ANCHOR: tensor
/// A value that passes between nodes.
#[derive(Clone)]
pub enum Tensor {
    /// Numbers on the device, and a shape to see them in. A reshape shares them.
    Floats(Rc<Array>, Vec<usize>),
    /// A list of sizes. It stays on the host, which is where launches are sized.
    Ints(Vec<i64>),
}
// ANCHOR_END: tensor

impl From<Array> for Tensor {
    fn from(array: Array) -> Self {
        let shape = array.shape().to_vec();
        Self::Floats(Rc::new(array), shape)
    }
}

impl Tensor {
    /// Its numbers, or an error if it is a list of sizes.
    pub fn floats(&self) -> Result<ArrayView<'_>> {
        let Self::Floats(array, shape) = self else {
            bail!("it needs float32, and was given int64")
        };
        array.view().reshape(shape)
    }

    /// Its sizes, or an error if it is numbers on the device.
    pub fn ints(&self) -> Result<&[i64]> {
        let Self::Ints(ints) = self else { bail!("it needs int64, and was given float32") };
        Ok(ints)
    }

    pub(crate) fn from_ints(ints: Vec<i64>) -> Result<Self> {
        ensure!(
            ints.len() <= MOST_INTS,
            "int64 is supported only for shapes, of up to {MOST_INTS} numbers"
        );
        Ok(Self::Ints(ints))
    }

    pub(crate) fn reshaped(&self, shape: Vec<usize>) -> Result<Self> {
        self.floats()?.reshape(&shape)?;
        Ok(match self {
            Self::Floats(array, _) => Self::Floats(array.clone(), shape),
            ints => ints.clone(),
        })
    }

    /// It copies the numbers only if something else holds them too.
    pub(crate) fn into_array(self) -> Result<Array> {
        let Self::Floats(array, shape) = self else {
            bail!("it is int64, and only float32 is supported")
        };
        Rc::try_unwrap(array).or_else(|shared| Array::to_owned(&shared))?.reshape(&shape)
    }

    /// Puts a stored tensor on the device. `model` is the path of the file that it came from.
    pub(crate) fn load(
        device: &Device,
        stored: &proto::Tensor,
        model: Option<&Path>,
    ) -> Result<Self> {
        let (dims, element) = (&stored.dims, stored.data_type);
        ensure!(
            matches!(element, FLOAT | INT64),
            "it is of {}, and only float32 and int64 are supported",
            proto::type_name(element)
        );
        let shape = dims.iter().map(|side| usize::try_from(*side)).collect::<Result<Vec<_>, _>>();
        let shape =
            shape.ok().with_context(|| format!("its shape {dims:?} has a negative size"))?;
        let bytes = shape.iter().fold(if element == FLOAT { 4u64 } else { 8 }, |all, side| {
            all.saturating_mul(*side as u64)
        });
        ensure!(bytes <= MOST_BYTES, "its shape {dims:?} is past the limit of 1 GiB for a tensor");
        let outside = (!stored.external_data.is_empty())
            .then(|| read_outside(stored, bytes, model))
            .transpose()?;
        let raw = outside.as_ref().unwrap_or(&stored.raw_data);
        let listed = if element == FLOAT {
            4 * stored.float_data.len()
        } else {
            8 * stored.int64_data.len()
        };
        let found = raw.len() + listed;
        ensure!(
            found as u64 == bytes && raw.len().min(listed) == 0,
            "its shape {dims:?} needs {bytes} bytes, and it has {found}"
        );
        if element == INT64 {
            ensure!(
                shape.len() <= 1,
                "int64 is supported only for shapes, and it has {} axes",
                shape.len()
            );
            let ints = raw.as_chunks().0.iter().map(|one| i64::from_le_bytes(*one));
            return Self::from_ints(ints.chain(stored.int64_data.iter().copied()).collect());
        }
        let floats = raw.as_chunks().0.iter().map(|one| f32::from_le_bytes(*one));
        let floats: Vec<f32> = floats.chain(stored.float_data.iter().copied()).collect();
        Ok(Array::from_slice(device, &shape, &floats)?.into())
    }
}

/// PyTorch puts weights in a second file. A model may not name one outside its own folder.
fn read_outside(stored: &proto::Tensor, len: u64, model: Option<&Path>) -> Result<Vec<u8>> {
    let entry =
        |key| stored.external_data.iter().find(|entry| entry.key == key).map(|entry| &*entry.value);
    let name = Path::new(entry("location").context("it names no file for its numbers")?);
    let is_beside =
        name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(
        is_beside,
        "its numbers are in {}, which is outside the model's folder",
        name.display()
    );
    let path = model
        .context("its numbers are in another file, so open the model by its path")?
        .with_file_name(name);
    let read = || {
        let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
        file.seek(SeekFrom::Start(entry("offset").map_or(Ok(0), str::parse)?))?;
        file.take(entry("length").map_or(Ok(len), str::parse)?.min(len)).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == len, "it is cut short");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read its numbers from {}", path.display()))
}
