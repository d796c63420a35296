//! Where an array's elements lie in its buffer. Nothing here touches a device.

use anyhow::{Result, bail, ensure};
use kernels::plan::{AXES, EACH};
use std::ops::Range;

/// Kernels count elements in 32 bits, with room to spare for a last block.
pub const MOST_ELEMENTS: usize = 4_000_000_000;

// ANCHOR: layout
/// Element `[i, j]` is at `start + i * strides[0] + j * strides[1]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layout {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// How many elements of the buffer one step along each axis moves.
    pub strides: Vec<usize>,
    /// Where the first element is in the buffer.
    pub start: usize,
}
// ANCHOR_END: layout

impl Layout {
    /// Row after row, with no gaps.
    pub fn contiguous(shape: &[usize]) -> Result<Self> {
        ensure!(shape.len() <= AXES, "{shape:?} has {} axes, and the limit is {AXES}", shape.len());
        let len = shape.iter().fold(1usize, |len, side| len.saturating_mul((*side).max(1)));
        ensure!(len <= MOST_ELEMENTS, "{shape:?} is past the limit of {MOST_ELEMENTS} elements");
        let strides = (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect();
        Ok(Self { shape: shape.to_vec(), strides, start: 0 })
    }

    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether the elements lie row after row, with no gaps.
    pub fn is_contiguous(&self) -> bool {
        let step = |axis: usize| self.shape[axis + 1..].iter().product::<usize>();
        self.len() == 0
            || (0..self.shape.len())
                .all(|axis| self.shape[axis] == 1 || self.strides[axis] == step(axis))
    }

    /// Whether it is not contiguous, but would be with its axes in reverse order.
    pub fn is_transposed(&self) -> bool {
        !self.is_contiguous() && self.clone().transposed().is_contiguous()
    }

    /// Whether the elements can be read four at a time: each row is aligned quads, or one number.
    pub fn is_in_quads(&self) -> bool {
        let (Some(row_len), Some((step, others))) = (self.shape.last(), self.strides.split_last())
        else {
            return false;
        };
        let rows_are_aligned = others.iter().chain([&self.start]).all(|at| at.is_multiple_of(EACH));
        row_len.is_multiple_of(EACH) && (*step == 0 || (*step == 1 && rows_are_aligned))
    }

    /// The length of an axis, or an error if there is no such axis.
    pub fn side(&self, axis: usize) -> Result<usize> {
        match self.shape.get(axis) {
            Some(side) => Ok(*side),
            None => bail!("an array of shape {:?} has no axis {axis}", self.shape),
        }
    }

    // ANCHOR: views
    /// With the axes in reverse order.
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    /// With only every `step`th element of `range`, along one axis.
    pub fn sliced(mut self, axis: usize, range: Range<usize>, step: usize) -> Result<Self> {
        let side = self.side(axis)?;
        let is_within = range.start <= range.end && range.end <= side;
        ensure!(is_within && step > 0, "{range:?} by {step} is not within an axis of {side}");
        self.start += range.start * self.strides[axis];
        self.shape[axis] = range.len().div_ceil(step);
        self.strides[axis] *= step.min(side);
        Ok(self)
    }
    // ANCHOR_END: views

    /// With this one's axis `axes[i]` as axis `i`.
    pub fn permuted(&self, axes: &[usize]) -> Result<Self> {
        let is_order =
            axes.len() == self.shape.len() && (0..axes.len()).all(|axis| axes.contains(&axis));
        ensure!(is_order, "{axes:?} does not name each axis of the shape {:?} once", self.shape);
        let pick = |all: &[usize]| axes.iter().map(|axis| all[*axis]).collect();
        Ok(Self { shape: pick(&self.shape), strides: pick(&self.strides), start: self.start })
    }

    /// Stretches axes of 1, and adds axes at the front, to make `shape`.
    pub fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        let fits = common_shape(&self.shape, shape).is_ok_and(|common| common == shape);
        ensure!(fits, "the shape {:?} does not broadcast to {shape:?}", self.shape);
        let own = self.shape.iter().zip(&self.strides);
        let own = own.map(|(side, stride)| if *side == 1 { 0 } else { *stride });
        let strides = std::iter::repeat_n(0, shape.len() - self.shape.len()).chain(own).collect();
        Ok(Self { strides, start: self.start, ..Self::contiguous(shape)? })
    }
}

/// Layouts of one shape, with fewer axes and the same elements in the same order. Axes of 1 go, and two
/// neighbours become one if every layout steps through them as it would through one.
pub fn merged<const N: usize>(layouts: [&Layout; N]) -> [Layout; N] {
    let empty = |layout: &Layout| Layout { shape: vec![], strides: vec![], start: layout.start };
    let mut merged = layouts.map(empty);
    for (axis, &side) in layouts[0].shape.iter().enumerate().filter(|(_, side)| **side != 1) {
        let joins =
            (0..N).all(|i| merged[i].strides.last() == Some(&(side * layouts[i].strides[axis])));
        for (new, old) in merged.iter_mut().zip(layouts) {
            let mut joined_side = side;
            if joins {
                joined_side *= new.shape.pop().unwrap_or(1);
                new.strides.pop();
            }
            new.shape.push(joined_side);
            new.strides.push(old.strides[axis]);
        }
    }
    merged
}

// ANCHOR: common_shape
/// Lines two shapes up at their ends. Sides go together if they are equal, or one of them is 1.
pub fn common_shape(a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
    let side = |shape: &[usize], back: usize| shape.iter().rev().nth(back).copied().unwrap_or(1);
    let common = |back: usize| match (side(a, back), side(b, back)) {
        (1, side) | (side, 1) => Ok(side),
        (left, right) if left == right => Ok(left),
        (left, right) => bail!("the shapes {a:?} and {b:?} do not broadcast: {left} meets {right}"),
    };
    (0..a.len().max(b.len())).rev().map(common).collect()
}
// ANCHOR_END: common_shape
