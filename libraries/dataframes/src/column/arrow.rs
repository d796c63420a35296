//! Between a column and an Arrow array on the host. The layouts are the same, so these are copies.

use super::{Column, Data, Kind, MOST_ROWS, Value};
use anyhow::{Result, bail, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use gpu::{DeviceSlice, Stream};
use std::sync::Arc;

impl Column {
    /// Copies an Arrow array of `i64`, `f64` or UTF-8 to the device.
    pub(crate) fn from_arrow(stream: &Stream, array: &dyn Array) -> Result<Self> {
        let len = array.len();
        ensure!(len <= MOST_ROWS, "{len} rows are past the limit of {MOST_ROWS}");
        let data = if let Some(ints) = array.as_primitive_opt::<Int64Type>() {
            Data::Numbers(Kind::Int, stream.clone_htod(bytemuck::cast_slice(ints.values()))?)
        } else if let Some(floats) = array.as_primitive_opt::<Float64Type>() {
            Data::Numbers(Kind::Float, stream.clone_htod(bytemuck::cast_slice(floats.values()))?)
        } else if let Some(texts) = array.as_string_opt::<i32>() {
            // A slice of an array shares the whole one's text.
            let (all, start) = (texts.value_offsets(), texts.value_offsets()[0]);
            let offsets: Vec<u32> = all.iter().map(|at| (at - start) as u32).collect();
            let bytes =
                stream.clone_htod(&texts.value_data()[start as usize..all[len] as usize])?;
            Data::Text { offsets: stream.clone_htod(&offsets)?, bytes }
        } else {
            bail!("it is of type {}, and a column holds Int64, Float64 or Utf8", array.data_type())
        };
        let upload = |nulls: &NullBuffer| {
            let chunks = nulls.inner().bit_chunks();
            let words = chunks.iter_padded().flat_map(|bits| [bits as u32, (bits >> 32) as u32]);
            stream.clone_htod(&words.take(len.div_ceil(32)).collect::<Vec<_>>()).map(Arc::new)
        };
        let validity =
            array.nulls().filter(|nulls| nulls.null_count() > 0).map(upload).transpose()?;
        Ok(Self { stream: stream.clone(), len, data: Arc::new(data), validity })
    }

    /// Copies the column to the host.
    pub fn to_arrow(&self) -> Result<ArrayRef> {
        let stream = &self.stream;
        let words = self.validity.as_deref().map(|words| stream.clone_dtoh(words)).transpose()?;
        let nulls = words.map(|words| {
            NullBuffer::new(BooleanBuffer::new(arrow_buffer::Buffer::from_vec(words), 0, self.len))
        });
        Ok(match &*self.data {
            Data::Numbers(Kind::Int, bits) => Arc::new(Int64Array::new(
                stream.clone_dtoh(&bits.as_view().cast::<i64>())?.into(),
                nulls,
            )),
            Data::Numbers(_, bits) => Arc::new(Float64Array::new(
                stream.clone_dtoh(&bits.as_view().cast::<f64>())?.into(),
                nulls,
            )),
            Data::Text { offsets, bytes } => {
                let offsets =
                    OffsetBuffer::new(stream.clone_dtoh(&offsets.as_view().cast::<i32>())?.into());
                Arc::new(StringArray::try_new(offsets, stream.clone_dtoh(bytes)?.into(), nulls)?)
            }
        })
    }

    /// A short column of the same sort as this one, to compare it with.
    pub(crate) fn beside(&self, values: &[Value]) -> Result<Self> {
        let unlike = values
            .iter()
            .find(|value| matches!(value, Value::Text(_)) != (self.kind() == Kind::Text));
        if let Some(value) = unlike {
            bail!("a column of {} cannot be compared with {value:?}", self.kind());
        }
        let int = |value: &Value| if let Value::Int(x) = value { Some(*x) } else { None };
        let float = |value: &Value| {
            if let Value::Float(x) = value { *x } else { int(value).unwrap_or(0) as f64 }
        };
        let text = |value: &Value<'_>| {
            if let Value::Text(x) = value { x.to_string() } else { String::new() }
        };
        let array: ArrayRef = match values.iter().map(int).collect::<Option<Vec<_>>>() {
            _ if self.kind() == Kind::Text => {
                Arc::new(StringArray::from_iter_values(values.iter().map(text)))
            }
            Some(ints) => Arc::new(Int64Array::from(ints)),
            None => Arc::new(Float64Array::from_iter_values(values.iter().map(float))),
        };
        Self::from_arrow(&self.stream, &array)
    }
}
