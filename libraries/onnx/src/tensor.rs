//! What an [`Operator`](crate::Operator) takes and gives.

use crate::{Unsupported, Value};
use anyhow::{Result, bail};
use arrays::{Array, ArrayView};
use std::rc::Rc;

// ANCHOR: tensor
/// A value that passes between nodes.
#[derive(Clone)]
pub enum Tensor {
    /// Numbers on the device, and a shape to see them in. A reshape shares them.
    Floats(Rc<Array>, Vec<usize>),
    /// A list of sizes. It stays on the host, which is where launches are sized.
    Ints(Vec<i64>),
}
// ANCHOR_END: tensor

impl From<Array> for Tensor {
    fn from(array: Array) -> Self {
        let shape = array.shape().to_vec();
        Self::Floats(Rc::new(array), shape)
    }
}

impl Tensor {
    /// Its numbers, or an error if it is a list of sizes.
    pub fn floats(&self) -> Result<ArrayView<'_>> {
        let Self::Floats(array, shape) = self else {
            bail!(Unsupported("it needs float32, and was given int64".into()))
        };
        array.view().reshape(shape)
    }

    /// Its sizes, or an error if it is numbers on the device.
    pub fn ints(&self) -> Result<&[i64]> {
        let Self::Ints(ints) = self else { bail!("it needs int64, and was given float32") };
        Ok(ints)
    }

    pub(crate) fn reshaped(&self, shape: Vec<usize>) -> Result<Self> {
        Ok(Value::from(self.clone()).reshaped(shape)?.to_tensor())
    }
}
