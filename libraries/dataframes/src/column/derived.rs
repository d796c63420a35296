//! New columns from old.

use super::{Column, Data, Kind, starts_and_total};
use crate::each;
use anyhow::{Result, ensure};
use gpu::{Buffer, LaunchConfig, Stream, View};
use kernels::cells::Cells;
use std::sync::Arc;

/// Arrow's offsets are `i32`.
const MOST_TEXT: usize = i32::MAX as usize;

/// The launcher of a kernel that hands `map_rows` two columns.
type OfTwo = unsafe fn(
    &Stream,
    LaunchConfig,
    Cells,
    Cells,
    &mut Buffer<u64>,
    &mut Buffer<u32>,
) -> gpu::Result<()>;

impl Column {
    // ANCHOR: two_passes
    /// Text takes two launches: `measure` says how long each row is, a scan makes that into where it
    /// starts, and `write` puts it there.
    fn text(
        &self,
        len: usize,
        measure: impl FnOnce(&mut Buffer<u32>) -> gpu::Result<()>,
        write: impl FnOnce(&Buffer<u32>, &mut Buffer<u8>) -> gpu::Result<()>,
    ) -> Result<Arc<Data>> {
        // One more length, which stays 0, so that the scan ends in the last offset.
        let mut lengths = self.stream.alloc_zeros(len + 1)?;
        measure(&mut lengths)?;
        let (offsets, total) = starts_and_total(&self.stream, &lengths)?;
        ensure!(total <= MOST_TEXT, "{total} bytes of text are past the limit of {MOST_TEXT}");
        let mut bytes = self.stream.alloc(total)?;
        write(&offsets, &mut bytes)?;
        Ok(Arc::new(Data::Text { offsets, bytes }))
    }
    // ANCHOR_END: two_passes

    /// The `listed` rows, each of which is one of this column's or `NO_ROW`, which gives a null.
    pub(crate) fn take(&self, listed: &View<u32>) -> Result<Self> {
        let (stream, cells, len, config) =
            (&self.stream, self.cells(), listed.len(), each(listed.len()));
        // SAFETY: there is a thread, and room, for each listed row.
        unsafe {
            if self.kind() != Kind::Text {
                return Self::filled(stream, self.kind(), len, |bits, validity| {
                    kernels::choosing::take_numbers(stream, config, cells, listed, bits, validity)
                });
            }
            let mut validity = stream.alloc(len.div_ceil(32))?;
            let data = self.text(
                len,
                |lengths| {
                    kernels::choosing::take_lengths(
                        stream,
                        config,
                        cells,
                        listed,
                        lengths,
                        &mut validity,
                    )
                },
                |offsets, bytes| {
                    kernels::choosing::take_text(stream, config, cells, listed, offsets, bytes)
                },
            )?;
            Ok(Self { stream: stream.clone(), len, data, validity: Some(Arc::new(validity)) })
        }
    }

    /// As [`str::to_uppercase`], in every script.
    pub fn to_uppercase(&self) -> Result<Self> {
        ensure!(
            self.kind() == Kind::Text,
            "this needs a column of text, and was given {}",
            self.kind()
        );
        // ANCHOR: upper
        let stream = &self.stream;
        let cells = self.cells();
        let config = each(self.len);
        // SAFETY: there is a thread, and room, for each row.
        let data = self.text(
            self.len,
            |lengths| unsafe { kernels::text::upper_lengths(stream, config, cells, lengths) },
            |offsets, bytes| unsafe {
                kernels::text::upper_text(stream, config, cells, offsets, bytes)
            },
        )?;
        // ANCHOR_END: upper
        Ok(Self { data, ..self.clone() })
    }

    /// The mean of each row and the `window - 1` before it; null unless all of those have values.
    /// It reads each row `window` times.
    pub fn rolling_mean(&self, window: u32) -> Result<Self> {
        ensure!(window > 0, "a window must hold at least one row");
        // ANCHOR: rolling
        let stream = &self.stream;
        let cells = self.number_cells()?;
        // SAFETY: there is a thread, and room, for each row.
        Self::filled(stream, Kind::Float, self.len, |bits, validity| unsafe {
            kernels::formulas::rolling_mean(stream, each(self.len), cells, window, bits, validity)
        })
        // ANCHOR_END: rolling
    }

    /// A column of floats, from this one and `other`, by a kernel of your own.
    ///
    /// # Safety
    /// The kernel must do nothing with its arguments but hand them to `map_rows`.
    pub unsafe fn zip(&self, other: &Self, kernel: OfTwo) -> Result<Self> {
        self.check_goes_with(other)?;
        // ANCHOR: zip
        let stream = &self.stream;
        let a = self.number_cells()?;
        let b = other.number_cells()?;
        Self::filled(stream, Kind::Float, self.len, |bits, validity| unsafe {
            kernel(stream, each(self.len), a, b, bits, validity)
        })
        // ANCHOR_END: zip
    }
}
