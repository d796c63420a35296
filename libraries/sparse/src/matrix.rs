//! A sparse matrix on a device, and its tuned product.

use crate::Csr;
use anyhow::{Result, ensure};
use gpu::{Buffer, Stream};
use kernels::merge_path::{WARP_SHARE, WARPS};
use kernels::sparse_tuned;

/// A [`Csr`] on a device. Its kernels go on the stream that it was made with.
pub struct Matrix {
    stream: Stream,
    offsets: Buffer<u32>,
    columns: Buffer<u32>,
    values: Buffer<f32>,
    width: usize,
    /// The row in which each warp's share starts, and then the number of rows.
    first_rows: Buffer<u32>,
    /// Room for what each share adds to a row that a later one finishes.
    carries: Buffer<f32>,
}

impl Matrix {
    // ANCHOR: new
    /// Copies it to the device, and shares out the product's work, once and for all.
    pub fn new(stream: &Stream, csr: &Csr) -> Result<Self> {
        let offsets = stream.clone_htod(csr.offsets())?;
        let steps = csr.rows() + csr.values().len();
        let shares = steps.div_ceil(WARP_SHARE);
        let mut first_rows = stream.alloc(shares + 1)?;
        let config = ops::each(shares + 1);
        // SAFETY: there is a thread, and room, for each share and one more.
        unsafe {
            sparse_tuned::find_shares(stream, config, &offsets, &mut first_rows, shares as u32)?
        };
        Ok(Self {
            stream: stream.clone(),
            offsets,
            columns: stream.clone_htod(csr.columns())?,
            values: stream.clone_htod(csr.values())?,
            width: csr.width(),
            first_rows,
            carries: stream.alloc(shares)?,
        })
    }
    // ANCHOR_END: new

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    /// As [`Csr::offsets`], for a kernel of your own.
    pub fn offsets(&self) -> &Buffer<u32> {
        &self.offsets
    }

    /// As [`Csr::columns`].
    pub fn columns(&self) -> &Buffer<u32> {
        &self.columns
    }

    /// As [`Csr::values`].
    pub fn values(&self) -> &Buffer<f32> {
        &self.values
    }

    // ANCHOR: multiply
    /// Queues y = A·x. The last bits of a row that spans three shares or more can vary between runs.
    pub fn multiply_into(&mut self, x: &Buffer<f32>, y: &mut Buffer<f32>) -> Result<()> {
        let rows = self.rows();
        let Self { stream, offsets, columns, values, width, first_rows, carries } = self;
        ensure!(
            x.len() == *width && y.len() == rows,
            "the matrix is {rows}×{width}, but x has {} numbers and y has {}",
            x.len(),
            y.len()
        );
        let shares = carries.len();
        let warps = ops::covering(shares, WARPS, 32 * WARPS as u32);
        // SAFETY: a `Csr` is always valid, and the lengths have been checked.
        unsafe {
            sparse_tuned::warp_a_share(
                stream, warps, first_rows, offsets, columns, values, x, y, carries,
            )?;
            sparse_tuned::add_carries(stream, ops::each(shares), first_rows, carries, y)?;
        }
        Ok(())
    }
    // ANCHOR_END: multiply
}
