//! The array itself: making one, looking at it, and bringing it back.

mod elementwise;
mod layout;
mod npy;
mod transposed;
mod whole;

pub use elementwise::{Binary, Unary};
pub use layout::{MOST_ELEMENTS, common_shape};
pub use npy::save_npy;

use anyhow::{Result, bail, ensure};
use gpu::{Buffer, Device, Stream, View, ViewMut};
use layout::Layout;
use ndarray::{ArrayD, ArrayRef, Dimension};
use std::borrow::Borrow;
use std::ops::Range;

// ANCHOR: array
/// `f32` numbers on a device, in up to four dimensions. `S` either owns the buffer or borrows it.
pub struct ArrayBase<S> {
    buffer: S,
    layout: Layout,
    stream: Stream,
}

/// An array that owns its elements, which lie row after row.
pub type Array = ArrayBase<Buffer<f32>>;
/// A way of looking at another array's elements.
pub type ArrayView<'a> = ArrayBase<&'a Buffer<f32>>;
// ANCHOR_END: array

impl Array {
    /// Its elements hold leftovers.
    fn unwritten(stream: &Stream, shape: &[usize]) -> Result<Self> {
        let layout = Layout::contiguous(shape)?;
        Ok(Self { buffer: stream.alloc(layout.len())?, layout, stream: stream.clone() })
    }

    /// An array that `write` fills, row after row: for kernels of your own.
    pub fn written(
        stream: &Stream,
        shape: &[usize],
        write: impl FnOnce(&mut Buffer<f32>) -> Result<()>,
    ) -> Result<Self> {
        let mut array = Self::unwritten(stream, shape)?;
        write(&mut array.buffer)?;
        Ok(array)
    }

    /// The elements, row after row.
    pub fn buffer(&self) -> &Buffer<f32> {
        &self.buffer
    }

    /// The elements, for a kernel of your own to write.
    pub fn buffer_mut(&mut self) -> Result<ViewMut<'_, f32>> {
        Ok(self.buffer.slice_mut(0..self.layout.len())?)
    }

    /// Arrays come and go with every operation, so their memory comes from a pool.
    fn on(device: &Device, shape: &[usize]) -> Result<Self> {
        Self::unwritten(&device.default_stream().pooled()?, shape)
    }

    fn ramp(device: &Device, shape: &[usize], start: f32, step: f32) -> Result<Self> {
        let mut array = Self::on(device, shape)?;
        let len = array.len() as u32;
        let config = ops::each(array.len());
        // SAFETY: there is a thread for each element.
        unsafe {
            kernels::arrays::ramp(&array.stream, config, start, step, &mut array.buffer, len)?
        };
        Ok(array)
    }

    /// An array with `value` in every place.
    pub fn full(device: &Device, shape: &[usize], value: f32) -> Result<Self> {
        Self::ramp(device, shape, value, -0.0)
    }

    /// An array with 0 in every place.
    pub fn zeros(device: &Device, shape: &[usize]) -> Result<Self> {
        Self::full(device, shape, 0.0)
    }

    /// An array with 1 in every place.
    pub fn ones(device: &Device, shape: &[usize]) -> Result<Self> {
        Self::full(device, shape, 1.0)
    }

    /// 0, 1, 2 and so on: `len` numbers.
    pub fn arange(device: &Device, len: usize) -> Result<Self> {
        Self::ramp(device, &[len], 0.0, 1.0)
    }

    /// `len` evenly spaced numbers, from `first` to `last`.
    pub fn linspace(device: &Device, first: f32, last: f32, len: usize) -> Result<Self> {
        Self::ramp(
            device,
            &[len],
            first,
            if len > 1 { (last - first) / (len - 1) as f32 } else { 0.0 },
        )
    }

    /// Numbers in [0, 1). One seed gives the same ones on every device.
    pub fn random(device: &Device, shape: &[usize], seed: u64) -> Result<Self> {
        let mut array = Self::on(device, shape)?;
        ops::fill_uniform(&array.stream, seed, &mut array.buffer)?;
        Ok(array)
    }

    /// Copies numbers from the host, row after row.
    pub fn from_slice(device: &Device, shape: &[usize], numbers: &[f32]) -> Result<Self> {
        let len = numbers.len();
        ensure!(
            Layout::contiguous(shape)?.len() == len,
            "{len} numbers do not make the shape {shape:?}"
        );
        let mut array = Self::on(device, shape)?;
        array.stream.memcpy_htod(numbers, &mut array.buffer)?;
        Ok(array)
    }

    /// Copies one of ndarray's to the device.
    pub fn from_ndarray<D: Dimension>(device: &Device, array: &ArrayRef<f32, D>) -> Result<Self> {
        let in_order = array.as_standard_layout();
        Self::from_slice(device, array.shape(), in_order.as_slice().unwrap_or_default())
    }
}

impl<S: Borrow<Buffer<f32>>> ArrayBase<S> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// How many elements apart the neighbours along each axis lie.
    pub fn strides(&self) -> &[usize] {
        &self.layout.strides
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether some axis has a length of 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The memory that a copy of its elements would take.
    pub fn num_bytes(&self) -> usize {
        4 * self.len()
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.stream.device()
    }

    /// The queue for kernels of your own.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// Its rows and columns, or an error if it is not a matrix.
    pub fn dim2(&self) -> Result<(usize, usize)> {
        let &[rows, columns] = self.shape() else {
            bail!("the shape {:?} is not a matrix's", self.shape())
        };
        Ok((rows, columns))
    }

    fn with_layout(&self, layout: Layout) -> ArrayView<'_> {
        ArrayBase { buffer: self.buffer.borrow(), layout, stream: self.stream.clone() }
    }

    /// All of it, borrowed.
    pub fn view(&self) -> ArrayView<'_> {
        self.with_layout(self.layout.clone())
    }

    /// A view with the axes in reverse order.
    pub fn t(&self) -> ArrayView<'_> {
        self.with_layout(self.layout.clone().transposed())
    }

    /// A view whose axis `i` is this one's axis `axes[i]`.
    pub fn permuted_axes(&self, axes: &[usize]) -> Result<ArrayView<'_>> {
        Ok(self.with_layout(self.layout.permuted(axes)?))
    }

    /// A view of every `step`th element of `range`, along one axis.
    pub fn slice_axis(
        &self,
        axis: usize,
        range: Range<usize>,
        step: usize,
    ) -> Result<ArrayView<'_>> {
        Ok(self.with_layout(self.layout.clone().sliced(axis, range, step)?))
    }

    /// A view that repeats it to fill `shape`, by NumPy's rules. Nothing is copied.
    pub fn broadcast(&self, shape: &[usize]) -> Result<ArrayView<'_>> {
        Ok(self.with_layout(self.layout.broadcast(shape)?))
    }

    /// The same elements in another shape. It never copies, so they must lie row after row.
    pub fn reshape(self, shape: &[usize]) -> Result<Self> {
        let layout = Layout { start: self.layout.start, ..Layout::contiguous(shape)? };
        let old = self.shape();
        ensure!(layout.len() == self.len(), "the shape {old:?} cannot become {shape:?}");
        ensure!(
            self.layout.is_contiguous(),
            "this view has gaps or is transposed; call `to_owned` first"
        );
        Ok(Self { layout, ..self })
    }

    /// Calls `work` with the elements row after row. They are copied first only if they must be.
    pub fn with_contiguous<T>(&self, work: impl FnOnce(&View<f32>) -> Result<T>) -> Result<T> {
        if !self.layout.is_contiguous() {
            return work(&self.to_owned()?.buffer.slice(0..self.len())?);
        }
        let start = if self.is_empty() { 0 } else { self.layout.start };
        work(&self.buffer.borrow().slice(start..start + self.len())?)
    }

    /// Another name for [`with_contiguous`](Self::with_contiguous).
    #[doc(hidden)]
    pub fn with_dense<T>(&self, work: impl FnOnce(&View<f32>) -> Result<T>) -> Result<T> {
        self.with_contiguous(work)
    }

    /// Copies the elements to the host, row after row.
    pub fn to_vec(&self) -> Result<Vec<f32>> {
        self.with_contiguous(|numbers| Ok(self.stream.clone_dtoh(numbers)?))
    }

    /// Copies it to the host, with its shape.
    pub fn to_ndarray(&self) -> Result<ArrayD<f32>> {
        Ok(ArrayD::from_shape_vec(self.shape(), self.to_vec()?)?)
    }

    /// A copy on another device, by way of the host.
    pub fn to_device(&self, device: &Device) -> Result<Array> {
        Array::from_slice(device, self.shape(), &self.to_vec()?)
    }

    /// An error that names both devices, unless they are one.
    pub fn check_same_device<R: Borrow<Buffer<f32>>>(&self, other: &ArrayBase<R>) -> Result<()> {
        let left = self.device().id();
        let right = other.device().id();
        let again = if left == right { ", opened a second time" } else { "" };
        ensure!(
            self.device() == other.device(),
            "one array is on {left} and the other on {right}{again}; move one with `to_device`"
        );
        Ok(())
    }
}
