//! What a session takes, gives and keeps between nodes.

use crate::proto::{self, BOOL, FLOAT, INT32, INT64};
use crate::{Tensor, Unsupported};
use anyhow::{Context, Result, bail, ensure};
use arrays::{Array, ArrayView};
use gpu::Device;
use kernels::plan::AXES;
use ndarray::{ArcArray, IxDyn};
use std::rc::Rc;

/// The most whole numbers in one value, which is 1 GiB of them.
const MOST_WHOLE: usize = 1 << 27;

// ANCHOR: value
/// A tensor of any type that the runner knows.
#[derive(Clone)]
#[non_exhaustive]
pub enum Value {
    /// Numbers on the device, and a shape to see them in. A reshape shares them.
    Floats(Rc<Array>, Vec<usize>),
    /// Sizes, indices or truths. They stay on the host, which is where launches are sized.
    Whole(Whole),
}
// ANCHOR_END: value

/// Whole numbers on the host, with a shape.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Whole {
    element: i32,
    numbers: ArcArray<i64, IxDyn>,
}

impl Whole {
    /// From numbers that lie row after row. `element` is `INT64`, `INT32` or `BOOL`, and each number
    /// is cast to that.
    pub fn new(
        element: i32,
        shape: &[usize],
        numbers: impl IntoIterator<Item = i64>,
    ) -> Result<Self> {
        Self::check_size(shape)?;
        let cast: fn(i64) -> i64 = match element {
            INT64 => |number| number,
            INT32 => |number| i64::from(number as i32),
            BOOL => |number| i64::from(number != 0),
            other => bail!(Unsupported::type_of("it", other)),
        };
        let numbers = ArcArray::from_shape_vec(shape, numbers.into_iter().map(cast).collect());
        let numbers =
            numbers.with_context(|| format!("the numbers do not make the shape {shape:?}"))?;
        Ok(Self { element, numbers })
    }

    pub(crate) fn check_size(shape: &[usize]) -> Result<()> {
        let len = shape.iter().fold(1usize, |all, side| all.saturating_mul((*side).max(1)));
        ensure!(len <= MOST_WHOLE, "{shape:?} is past the limit of {MOST_WHOLE} whole numbers");
        Ok(())
    }

    /// Its type, as [`proto`] numbers them.
    pub fn element(&self) -> i32 {
        self.element
    }

    /// Its numbers. A truth is 0 or 1.
    pub fn numbers(&self) -> &ArcArray<i64, IxDyn> {
        &self.numbers
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = i64> {
        self.numbers.iter().copied()
    }

    /// Its numbers, repeated to fill `shape` by NumPy's rules.
    pub(crate) fn stretched(&self, shape: &[usize]) -> Result<impl Iterator<Item = i64> + use<'_>> {
        Self::check_size(shape)?;
        let view = self.numbers.broadcast(shape).context("its shapes do not broadcast")?;
        Ok(view.into_iter().copied())
    }
}

/// An error, if floats cannot have that shape.
pub(crate) fn check_axes(shape: &[usize]) -> Result<()> {
    let axes = shape.len();
    ensure!(
        axes <= AXES,
        Unsupported(format!("{shape:?} has {axes} axes, and the limit is {AXES}"))
    );
    Ok(())
}

impl From<Whole> for Value {
    fn from(whole: Whole) -> Self {
        Self::Whole(whole)
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Tensor::from(array).into()
    }
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Self {
        match tensor {
            Tensor::Floats(array, shape) => Self::Floats(array, shape),
            Tensor::Ints(ints) => {
                Self::Whole(Whole { element: INT64, numbers: ArcArray::from_vec(ints).into_dyn() })
            }
        }
    }
}

impl Value {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Floats(_, shape) => shape,
            Self::Whole(whole) => whole.numbers.shape(),
        }
    }

    /// Its type, as [`proto`] numbers them.
    pub fn element(&self) -> i32 {
        match self {
            Self::Floats(..) => FLOAT,
            Self::Whole(whole) => whole.element,
        }
    }

    /// Its numbers, or an error if they are whole numbers.
    pub fn floats(&self) -> Result<ArrayView<'_>> {
        self.array()?.view().reshape(self.shape())
    }

    /// Its numbers, or an error if they are floats.
    pub fn whole(&self) -> Result<&Whole> {
        let Self::Whole(whole) = self else { bail!("it needs int64, and was given float32") };
        Ok(whole)
    }

    /// It copies the numbers only if something else holds them too.
    pub fn into_array(self) -> Result<Array> {
        let Self::Floats(array, shape) = self else {
            bail!(
                "it is {}, and an array holds float32; use `run_values`",
                proto::type_name(self.element())
            )
        };
        Rc::try_unwrap(array).or_else(|shared| Array::to_owned(&shared))?.reshape(&shape)
    }

    /// The array that holds its numbers, row after row, perhaps in another shape.
    pub(crate) fn array(&self) -> Result<&Array> {
        let Self::Floats(array, _) = self else {
            bail!(Unsupported(format!(
                "it needs float32, and was given {}",
                proto::type_name(self.element())
            )))
        };
        Ok(array)
    }

    /// Itself, or its whole numbers as floats on the device.
    pub(crate) fn to_floats(&self, device: &Device) -> Result<Self> {
        let Self::Whole(whole) = self else { return Ok(self.clone()) };
        check_axes(self.shape())?;
        let floats: Vec<f32> = whole.iter().map(|number| number as f32).collect();
        Ok(Array::from_slice(device, self.shape(), &floats)?.into())
    }

    /// As an [`Operator`](crate::Operator) sees it: whole numbers are a flat list.
    pub(crate) fn to_tensor(&self) -> Tensor {
        match self {
            Self::Floats(array, shape) => Tensor::Floats(array.clone(), shape.clone()),
            Self::Whole(whole) => Tensor::Ints(whole.iter().collect()),
        }
    }

    pub(crate) fn reshaped(&self, shape: Vec<usize>) -> Result<Self> {
        let old = self.shape();
        match self {
            Self::Floats(array, _) => {
                check_axes(&shape)?;
                self.floats()?.reshape(&shape)?;
                Ok(Self::Floats(array.clone(), shape))
            }
            Self::Whole(whole) => Whole::new(whole.element, &shape, whole.iter())
                .map(Self::Whole)
                .with_context(|| format!("the shape {old:?} cannot become {shape:?}")),
        }
    }
}
