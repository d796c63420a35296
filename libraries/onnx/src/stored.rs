//! Between values and tensors as a file stores them.

use crate::proto::{self, BOOL, FLOAT, INT32, INT64};
use crate::value::check_axes;
use crate::{MOST_BYTES, Unsupported, Value, Whole};
use anyhow::{Context, Result, bail, ensure};
use arrays::Array;
use gpu::Device;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Component, Path};

/// The bytes in an element, for the types that the runner knows.
pub(crate) fn element_bytes(element: i32) -> Option<usize> {
    match element {
        BOOL => Some(1),
        FLOAT | INT32 => Some(4),
        INT64 => Some(8),
        _ => None,
    }
}

impl proto::Tensor {
    /// Its `dims`, or an error if one is negative.
    pub fn shape(&self) -> Result<Vec<usize>> {
        let shape: Option<_> = self.dims.iter().map(|side| usize::try_from(*side).ok()).collect();
        shape.with_context(|| format!("its shape {:?} has a negative size", self.dims))
    }

    /// One with no name, from little-endian bytes that lie row after row.
    pub fn from_raw(data_type: i32, shape: &[usize], raw_data: Vec<u8>) -> Self {
        let dims = shape.iter().map(|side| *side as i64).collect();
        Self { dims, data_type, raw_data, ..Self::default() }
    }

    /// One of `float32`, with no name.
    pub fn from_floats(shape: &[usize], numbers: impl IntoIterator<Item = f32>) -> Self {
        Self::from_raw(FLOAT, shape, numbers.into_iter().flat_map(f32::to_le_bytes).collect())
    }
}

impl Value {
    /// A copy of a tensor that is on the host. Floats go to the device.
    pub fn from_stored(device: &Device, stored: &proto::Tensor) -> Result<Self> {
        Self::load(device, stored, None)
    }

    /// A copy on the host, with its numbers in `raw_data`.
    pub fn to_stored(&self) -> Result<proto::Tensor> {
        let Self::Whole(whole) = self else {
            return Ok(proto::Tensor::from_floats(self.shape(), self.floats()?.to_vec()?));
        };
        let size = element_bytes(whole.element()).unwrap_or(8);
        let bytes = whole.iter().flat_map(|number| number.to_le_bytes().into_iter().take(size));
        Ok(proto::Tensor::from_raw(whole.element(), self.shape(), bytes.collect()))
    }

    /// `model` is the path of the file that it came from.
    pub(crate) fn load(
        device: &Device,
        stored: &proto::Tensor,
        model: Option<&Path>,
    ) -> Result<Self> {
        let (dims, element) = (&stored.dims, stored.data_type);
        let Some(size) = element_bytes(element) else { bail!(Unsupported::type_of("it", element)) };
        let shape = stored.shape()?;
        let bytes = shape.iter().fold(size as u64, |all, side| all.saturating_mul(*side as u64));
        ensure!(bytes <= MOST_BYTES, "its shape {dims:?} is past the limit of 1 GiB for a tensor");
        let outside = (!stored.external_data.is_empty())
            .then(|| read_outside(stored, bytes, model))
            .transpose()?;
        let raw = outside.as_ref().unwrap_or(&stored.raw_data);
        let listed =
            size * if element == FLOAT { stored.float_data.len() } else { stored.int64_data.len() };
        let found = raw.len() + listed;
        ensure!(
            found as u64 == bytes && raw.len().min(listed) == 0,
            "its shape {dims:?} needs {bytes} bytes, and it has {found}"
        );
        if element != FLOAT {
            // Casting to the element's type puts a narrower number's sign right.
            let widen =
                |one: &[u8]| one.iter().rev().fold(0, |high, byte| high << 8 | i64::from(*byte));
            let numbers =
                raw.chunks_exact(size).map(widen).chain(stored.int64_data.iter().copied());
            return Ok(Whole::new(element, &shape, numbers)?.into());
        }
        check_axes(&shape)?;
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
