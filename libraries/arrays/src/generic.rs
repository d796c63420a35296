//! Code that does not care where its arrays are.

use crate::Array;
use anyhow::{Context, Result};
use ndarray::{ArrayD, Axis};

// ANCHOR: numbers
/// What `standardise` needs of an array. ndarray's has it, and so has ours.
pub trait Numbers: Sized {
    /// The mean of each column.
    fn column_means(&self) -> Result<Self>;
    /// `self - other`
    fn minus(&self, other: &Self) -> Result<Self>;
    /// `self * other`
    fn times(&self, other: &Self) -> Result<Self>;
    /// `self / other`
    fn over(&self, other: &Self) -> Result<Self>;
    /// The square root of each element.
    fn roots(&self) -> Result<Self>;
}

/// Shifts and scales each column, to a mean of 0 and a standard deviation of 1.
pub fn standardise<A: Numbers>(table: &A) -> Result<A> {
    let means = table.column_means()?;
    let centred = table.minus(&means)?;
    let variances = centred.times(&centred)?.column_means()?;
    let deviations = variances.roots()?;
    centred.over(&deviations)
}
// ANCHOR_END: numbers

impl Numbers for Array {
    fn column_means(&self) -> Result<Self> {
        self.mean_axis(0)
    }
    fn minus(&self, other: &Self) -> Result<Self> {
        self - other
    }
    fn times(&self, other: &Self) -> Result<Self> {
        self * other
    }
    fn over(&self, other: &Self) -> Result<Self> {
        self / other
    }
    fn roots(&self) -> Result<Self> {
        self.sqrt()
    }
}

impl Numbers for ArrayD<f32> {
    fn column_means(&self) -> Result<Self> {
        self.mean_axis(Axis(0)).context("there are no rows")
    }
    fn minus(&self, other: &Self) -> Result<Self> {
        Ok(self - other)
    }
    fn times(&self, other: &Self) -> Result<Self> {
        Ok(self * other)
    }
    fn over(&self, other: &Self) -> Result<Self> {
        Ok(self / other)
    }
    fn roots(&self) -> Result<Self> {
        Ok(self.sqrt())
    }
}
