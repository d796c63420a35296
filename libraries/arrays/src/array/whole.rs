//! Operations in which elements meet: sums, sorting and products. Most are chapter 6's and 7's.

use super::{Array, ArrayBase};
use anyhow::{Result, bail, ensure};
use gpu::Buffer;
use kernels::axes;
use ops::Shape;
use std::borrow::Borrow;

/// A total is not shared so finely that a thread has fewer numbers than this to add.
const FEWEST_IN_A_PART: u32 = 8;
/// The most partial sums that the last launch leaves to one thread.
const MOST_LAST_PARTS: u32 = 64;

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
        let stream = &self.stream;
        let side = self.layout.side(axis)? as u32;
        let earlier_axes = &self.shape()[..axis];
        let later_axes = &self.shape()[axis + 1..];
        let mut result = Array::unwritten(stream, &[earlier_axes, later_axes].concat())?;
        let totals = result.len() as u32;
        let after = later_axes.iter().product::<usize>() as u32;
        // ANCHOR: reduce
        // A thread for each total may be far too few, so each is shared among so many parts.
        let card_threads = ops::filling(stream, usize::MAX, 256).threads() as u32;
        let to_fill_the_card = card_threads / totals.max(1);
        let to_fill_a_warp = 32 / after.max(1);
        let most_parts = (side / FEWEST_IN_A_PART).max(1);
        let mut parts = to_fill_the_card.max(to_fill_a_warp).clamp(1, most_parts);

        let len = totals * parts;
        let config = ops::each(len as usize);
        let mut sums = stream.alloc(len as usize)?;
        self.with_contiguous(|numbers| {
            // SAFETY: this launch, like those below, has a thread for each element of its output.
            unsafe { axes::first(stream, config, numbers, &mut sums, len, side, parts, after)? };
            Ok(())
        })?;
        while parts > MOST_LAST_PARTS {
            let fewer = parts / MOST_LAST_PARTS;
            let len = totals * fewer;
            let config = ops::each(len as usize);
            let mut shorter = stream.alloc(len as usize)?;
            unsafe { axes::again(stream, config, &sums, &mut shorter, len, parts, fewer, after)? };
            sums = shorter;
            parts = fewer;
        }
        let config = ops::each(totals as usize);
        let output = &mut result.buffer;
        unsafe { axes::last(stream, config, &sums, output, totals, parts, after, divisor)? };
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
        let b_transposed = !other.layout.is_contiguous() && other.t().layout.is_contiguous();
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
