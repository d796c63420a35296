//! Operations in which elements meet: sums, sorting and products. Most are chapter 6's and 7's.

use super::{Array, ArrayBase};
use anyhow::{Result, bail, ensure};
use gpu::Buffer;
use kernels::axes;
use ops::{Shape, covering};
use std::borrow::Borrow;

impl<S: Borrow<Buffer<f32>>> ArrayBase<S> {
    /// Adds up in `f64`, and brings the total to the host.
    pub fn sum(&self) -> Result<f64> {
        self.with_dense(|numbers| Ok(ops::sum(&self.stream, numbers)?))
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
        let (side, stream) = (self.layout.side(axis)? as u32, &self.stream);
        let (before, rest) = (&self.shape()[..axis], &self.shape()[axis + 1..]);
        let mut result = Array::unwritten(stream, &[before, rest].concat())?;
        let (len, after) = (result.len() as u32, rest.iter().product::<usize>() as u32);
        let config = |parts: u32| covering((len * parts) as usize, 256, 256);
        // ANCHOR: reduce
        // A thread for each sum may be far too few, so each sum is shared among so many parts.
        let threads = ops::filling(stream, usize::MAX, 256).threads() as u32;
        let mut parts = (threads / len.max(1)).max(32 / after.max(1)).clamp(1, (side / 8).max(1));
        let mut sums = stream.alloc((len * parts) as usize)?;
        // SAFETY: each launch has a thread for each element of its output.
        unsafe {
            self.with_dense(|all| {
                Ok(axes::first(
                    stream,
                    config(parts),
                    all,
                    &mut sums,
                    len * parts,
                    side,
                    parts,
                    after,
                )?)
            })?;
            while parts > 64 {
                let (fewer, longer) = (parts / 64, sums);
                sums = stream.alloc((len * fewer) as usize)?;
                axes::again(
                    stream,
                    config(fewer),
                    &longer,
                    &mut sums,
                    len * fewer,
                    parts,
                    fewer,
                    after,
                )?;
                parts = fewer;
            }
            axes::last(stream, config(1), &sums, &mut result.buffer, len, parts, after, divisor)?;
        }
        // ANCHOR_END: reduce
        Ok(result)
    }

    /// All the elements in one line, in the order of [`f32::total_cmp`].
    pub fn sorted(&self) -> Result<Array> {
        let mut sorter = ops::Sorter::new(&self.stream, self.len())?;
        let mut result = Array::unwritten(&self.stream, &[self.len()])?;
        self.with_dense(|keys| Ok(sorter.sort_into(keys, &mut result.buffer)?))?;
        Ok(result)
    }

    // ANCHOR: dot
    /// The matrix product.
    pub fn dot<R: Borrow<Buffer<f32>>>(&self, other: &ArrayBase<R>) -> Result<Array> {
        self.check_same_device(other)?;
        let (left, right) = (self.shape(), other.shape());
        let (&[m, k], &[rows, n]) = (left, right) else {
            bail!("a product needs two matrices, and was given {left:?} and {right:?}")
        };
        ensure!(k == rows, "{left:?} times {right:?} has no product: {k} meets {rows}");
        // Chapter 7 has a kernel for a transposed B, so that view need not be copied.
        let b_transposed = !other.layout.is_dense() && other.t().layout.is_dense();
        let (b, shape) =
            (if b_transposed { other.t() } else { other.view() }, Shape { m, k, n, b_transposed });
        let mut c = Array::unwritten(&self.stream, &[m, n])?;
        self.with_dense(|a| {
            b.with_dense(|b| Ok(ops::matmul_into(&self.stream, a, b, &mut c.buffer, shape)?))
        })?;
        Ok(c)
    }
    // ANCHOR_END: dot
}
