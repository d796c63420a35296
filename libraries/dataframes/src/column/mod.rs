//! One column on a device.

mod arrow;
mod derived;

use crate::check_same_device;
use anyhow::{Result, bail, ensure};
use gpu::{Buffer, DeviceSlice, Stream, View};
use kernels::cells::{self, Cells};
use std::fmt;
use std::sync::Arc;

/// A row's number has 32 bits, and a hash table needs twice as many slots as rows.
pub const MOST_ROWS: usize = 1_000_000_000;

/// The type of a column's values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `i64`
    Int,
    /// `f64`
    Float,
    /// UTF-8
    Text,
}

// ANCHOR: column
/// A column never changes, so clones share its buffers.
#[derive(Clone)]
pub struct Column {
    pub(crate) stream: Stream,
    len: usize,
    data: Arc<Data>,
    validity: Option<Arc<Buffer<u32>>>,
}

enum Data {
    /// The bits of an `i64` or an `f64` for each row.
    Numbers(Kind, Buffer<u64>),
    Text {
        offsets: Buffer<u32>,
        bytes: Buffer<u8>,
    },
}
// ANCHOR_END: column

/// Something to compare a column with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value<'a> {
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// Compared byte by byte.
    Text(&'a str),
}

impl Column {
    /// How many rows it has, nulls included.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The type of its values.
    pub fn kind(&self) -> Kind {
        if let Data::Numbers(kind, _) = *self.data { kind } else { Kind::Text }
    }

    /// The memory that it takes on the device.
    pub fn num_bytes(&self) -> usize {
        self.validity.as_deref().map_or(0, Buffer::num_bytes)
            + match &*self.data {
                Data::Numbers(_, bits) => bits.num_bytes(),
                Data::Text { offsets, bytes } => offsets.num_bytes() + bytes.num_bytes(),
            }
    }

    pub(crate) fn may_have_nulls(&self) -> bool {
        self.validity.is_some()
    }

    /// The queue for kernels of your own.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// What a kernel is told. It is good for as long as the column lives.
    pub(crate) fn cells(&self) -> Cells {
        let (kind, values, offsets) = match &*self.data {
            Data::Numbers(Kind::Int, bits) => (cells::INT, bits.device_ptr(), 0),
            Data::Numbers(_, bits) => (cells::FLOAT, bits.device_ptr(), 0),
            Data::Text { offsets, bytes } => {
                (cells::TEXT, bytes.device_ptr(), offsets.device_ptr())
            }
        };
        let validity = self.validity.as_deref().map_or(0, Buffer::device_ptr);
        Cells { values, offsets, validity, len: self.len as u32, kind }
    }

    /// As `cells`, for kernels of your own on a column of numbers.
    pub fn number_cells(&self) -> Result<Cells> {
        ensure!(self.kind() != Kind::Text, "this needs a column of numbers, and was given text");
        Ok(self.cells())
    }

    pub(crate) fn numbers(
        stream: &Stream,
        kind: Kind,
        bits: Buffer<u64>,
        validity: Option<Buffer<u32>>,
    ) -> Self {
        let (len, validity) = (bits.len(), validity.map(Arc::new));
        Self { stream: stream.clone(), len, data: Arc::new(Data::Numbers(kind, bits)), validity }
    }

    // ANCHOR: filled
    /// A column of numbers that `fill` writes, with their validity bits.
    pub(crate) fn filled(
        stream: &Stream,
        kind: Kind,
        len: usize,
        fill: impl FnOnce(&mut Buffer<u64>, &mut Buffer<u32>) -> gpu::Result<()>,
    ) -> Result<Self> {
        let mut bits = stream.alloc(len)?;
        let mut validity = stream.alloc(len.div_ceil(32))?;
        fill(&mut bits, &mut validity)?;
        Ok(Self::numbers(stream, kind, bits, Some(validity)))
    }
    // ANCHOR_END: filled

    pub(crate) fn check_goes_with(&self, other: &Self) -> Result<()> {
        ensure!(
            self.len == other.len,
            "one column has {} rows, and the other {}",
            self.len,
            other.len
        );
        check_same_device(&self.stream, &other.stream)
    }

    /// The numbers themselves, with no copy. A null row holds one that means nothing.
    pub fn ints(&self) -> Result<View<'_, i64>> {
        match &*self.data {
            Data::Numbers(Kind::Int, bits) => Ok(bits.as_view().cast()),
            _ => bail!("this is a column of {}, and not of whole numbers", self.kind()),
        }
    }

    /// A column of these numbers, which is null wherever this one is.
    pub fn with_ints(&self, ints: Buffer<i64>) -> Result<Self> {
        self.stream.check_holds(&ints)?;
        ensure!(
            ints.len() == self.len,
            "the column has {} rows, and the buffer {}",
            self.len,
            ints.len()
        );
        Ok(Self { data: Arc::new(Data::Numbers(Kind::Int, ints.cast())), ..self.clone() })
    }
}

// ANCHOR: starts_and_total
/// The scan of `counts`, and their total, which is right even where the scan wraps round.
pub(crate) fn starts_and_total(
    stream: &Stream,
    counts: &Buffer<u32>,
) -> Result<(Buffer<u32>, usize)> {
    let starts = ops::exclusive_scan(stream, counts)?;
    let mut total = stream.alloc_zeros(1)?;
    let config = ops::filling(stream, counts.len() / 8, 256);
    // SAFETY: the blocks are whole warps.
    unsafe { kernels::ordering::total(stream, config, counts, &mut total)? };
    Ok((starts, stream.clone_dtoh(&total)?[0] as usize))
}
// ANCHOR_END: starts_and_total

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Int => "whole numbers",
            Self::Float => "floats",
            Self::Text => "text",
        })
    }
}

impl From<i64> for Value<'_> {
    fn from(x: i64) -> Self {
        Self::Int(x)
    }
}

impl From<f64> for Value<'_> {
    fn from(x: f64) -> Self {
        Self::Float(x)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(x: &'a str) -> Self {
        Self::Text(x)
    }
}
