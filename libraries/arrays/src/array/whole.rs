//! Operations in which elements meet: sums, sorting and products. Most are chapter 6's and 7's.

use super::{Array, ArrayBase};
use anyhow::{Result, bail, ensure};
use gpu::Buffer;
use ops::Shape;
use std::borrow::Borrow;

impl<S: Borrow<Buffer<f32>>> ArrayBase<S> {
    /// Adds up in `f64`, and brings the total to the host.
    pub fn sum(&self) -> Result<f64> {
        self.with_contiguous(|numbers| Ok(ops::sum(&self.stream, numbers)?))
    }

    /// NaN, if there are no elements.
    pub fn mean(&self) -> Result<f64> {
        Ok(self.sum()? / self.len() as f64)
    }

    /// The result has the other axes, and stays on the device.
    pub fn sum_axis(&self, axis: usize) -> Result<Array> {
        self.reduce(axis, 1.0)
    }

    /// As [`sum_axis`](Self::sum_axis), divided by that axis's length.
    pub fn mean_axis(&self, axis: usize) -> Result<Array> {
        self.reduce(axis, self.layout.side(axis)? as f64)
    }

    fn reduce(&self, axis: usize, divisor: f64) -> Result<Array> {
        let side = self.layout.side(axis)?;
        if self.shape().len() == 2 && self.layout.is_transposed() {
            // Its columns are the rows of the array that it views, so there is nothing to copy.
            return self.t().reduce(1 - axis, divisor);
        }
        let stream = &self.stream;
        // ANCHOR: reduce
        let earlier_axes = &self.shape()[..axis];
        let later_axes = &self.shape()[axis + 1..];
        let before = earlier_axes.iter().product();
        let after = later_axes.iter().product();
        let mut result = Array::unwritten(stream, &[earlier_axes, later_axes].concat())?;
        self.with_contiguous(|numbers| {
            let totals = &mut result.buffer;
            Ok(ops::sum_axis_into(stream, numbers, totals, [before, side, after], divisor)?)
        })?;
        // ANCHOR_END: reduce
        Ok(result)
    }

    /// All the elements in one line, in the order of [`f32::total_cmp`].
    pub fn sorted(&self) -> Result<Array> {
        let mut sorter = ops::Sorter::new(&self.stream, self.len())?;
        let mut result = Array::unwritten(&self.stream, &[self.len()])?;
        self.with_contiguous(|keys| Ok(sorter.sort_into(keys, &mut result.buffer)?))?;
        Ok(result)
    }

    // ANCHOR: dot
    /// The matrix product.
    pub fn dot<R: Borrow<Buffer<f32>>>(&self, other: &ArrayBase<R>) -> Result<Array> {
        self.check_same_device(other)?;
        let left = self.shape();
        let right = other.shape();
        let (&[m, k], &[rows, n]) = (left, right) else {
            bail!("a product needs two matrices, and was given {left:?} and {right:?}")
        };
        ensure!(k == rows, "{left:?} times {right:?} has no product: {k} meets {rows}");
        // Chapter 7 has a kernel for a transposed B, so that view need not be copied.
        let b_transposed = other.layout.is_transposed();
        let b = if b_transposed { other.t() } else { other.view() };
        let shape = Shape { m, k, n, b_transposed };
        let mut c = Array::unwritten(&self.stream, &[m, n])?;
        self.with_contiguous(|a| {
            b.with_contiguous(|b| Ok(ops::matmul_into(&self.stream, a, b, &mut c.buffer, shape)?))
        })?;
        Ok(c)
    }
    // ANCHOR_END: dot
}
