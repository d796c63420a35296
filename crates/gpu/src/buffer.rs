//! Typed memory on a device. The host cannot index it: a [`Stream`] copies it.

use crate::device::Device;
use crate::error::{Error, Result};
use crate::stream::Stream;
use crate::usage::Usage;
use cudarc::driver::CudaStream;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

/// A device's `Vec<T>`, of fixed length. Dropping it frees the memory.
#[derive(Debug)]
pub struct Buffer<T> {
    device: Device,
    address: u64,
    len: usize,
    source: Source,
    usage: Arc<Usage>,
    element: PhantomData<T>,
}

/// Where a buffer's memory came from, and so what dropping it does.
#[derive(Debug)]
pub(crate) enum Source {
    Driver,
    /// It goes back to the driver's pool once this stream's queue gets that far.
    Pool(Arc<CudaStream>),
    /// The same on the simulator, where a stream is a number.
    SimulatedPool(usize),
    /// It is another buffer's.
    Alias,
}

/// A device's `&[T]`.
#[derive(Debug, Clone, Copy)]
pub struct View<'a, T> {
    pub(crate) device: &'a Device,
    pub(crate) address: u64,
    pub(crate) len: usize,
    pub(crate) usage: &'a Arc<Usage>,
    element: PhantomData<T>,
}

/// A device's `&mut [T]`.
#[derive(Debug)]
pub struct ViewMut<'a, T>(View<'a, T>);

/// A buffer, or part of one, that can be read.
pub trait DeviceSlice<T> {
    /// All of it, borrowed.
    fn as_view(&self) -> View<'_, T>;
}

/// A buffer, or part of one, that can be written. Implement it only for what borrows one mutably.
pub trait DeviceSliceMut<T>: DeviceSlice<T> {}

impl<T> Buffer<T> {
    /// Room for `count` things of `bytes` each, which must be a whole number of `T`.
    pub(crate) fn new(stream: &Stream, count: usize, bytes: usize) -> Result<Self> {
        let (device, source) = (stream.device(), stream.source());
        let address = device.alloc(count, bytes, &source)?;
        let len = (count * bytes).checked_div(size_of::<T>()).unwrap_or(count);
        let usage = Arc::new(match source {
            Source::Pool(_) | Source::SimulatedPool(_) => Usage::from_pool(stream),
            Source::Driver | Source::Alias => Usage::default(),
        });
        Ok(Self { address, device: device.clone(), len, source, usage, element: PhantomData })
    }

    /// A second handle to the same memory, for giving a kernel one buffer as both input and output.
    ///
    /// # Safety
    /// It must not be used once this buffer has been dropped.
    pub unsafe fn alias(&self) -> Self {
        Self {
            device: self.device.clone(),
            source: Source::Alias,
            usage: self.usage.clone(),
            ..*self
        }
    }

    /// How many elements it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The memory that its elements take.
    pub fn num_bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Its address in the device's memory, which means nothing in the host's.
    pub fn device_ptr(&self) -> u64 {
        self.as_view().device_ptr()
    }

    /// Part of it, still on the device. A range that runs past its end is an error.
    pub fn slice(&self, range: Range<usize>) -> Result<View<'_, T>> {
        self.as_view().slice(range)
    }

    /// The same memory as another type of the same size.
    pub fn cast<U: bytemuck::Pod>(mut self) -> Buffer<U> {
        let View { address, len, .. } = self.as_view().cast::<U>();
        let source = std::mem::replace(&mut self.source, Source::Alias);
        let (device, usage) = (self.device.clone(), self.usage.clone());
        Buffer { device, address, len, source, usage, element: PhantomData }
    }

    /// As [`slice`](Self::slice), for writing.
    pub fn slice_mut(&mut self, range: Range<usize>) -> Result<ViewMut<'_, T>> {
        self.slice(range).map(ViewMut)
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if !matches!(self.source, Source::Alias) {
            self.usage.before_free();
            self.device.free(self.address, self.num_bytes(), &self.source);
        }
    }
}

impl<'a, T> View<'a, T> {
    /// Part of this part, counted from its own start.
    pub fn slice(&self, range: Range<usize>) -> Result<Self> {
        if range.start > range.end || range.end > self.len {
            return Err(Error::Shape(format!(
                "the range {range:?} is not within a buffer of {} elements",
                self.len
            )));
        }
        Ok(View {
            address: self.address + (range.start * size_of::<T>()) as u64,
            len: range.len(),
            ..*self
        })
    }

    /// The same memory as another type of the same size, such as an `f16`'s bits.
    pub fn cast<U: bytemuck::Pod>(self) -> View<'a, U> {
        const { assert!(size_of::<T>() == size_of::<U>() && align_of::<T>() >= align_of::<U>()) };
        let Self { device, address, len, usage, .. } = self;
        View { device, address, len, usage, element: PhantomData }
    }

    /// The same bytes as elements of another size, such as two `bf16`s for each `u32`.
    pub fn reinterpret<U: bytemuck::Pod>(self) -> Result<View<'a, U>> {
        let (bytes, size) = (self.len * size_of::<T>(), size_of::<U>());
        if size == 0 || !bytes.is_multiple_of(size) || !self.address.is_multiple_of(size as u64) {
            return Err(Error::Shape(format!(
                "a view of {bytes} bytes is not of whole, aligned elements of {size}"
            )));
        }
        let View { device, address, usage, .. } = self;
        Ok(View { device, address, usage, len: bytes / size, element: PhantomData })
    }

    /// How many elements it covers.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it covers no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address of its first element, on the device.
    pub fn device_ptr(&self) -> u64 {
        self.usage.expose();
        self.address
    }

    pub(crate) fn addresses(&self) -> Range<u64> {
        self.address..self.address + (self.len * size_of::<T>()) as u64
    }
}

impl<T> DeviceSlice<T> for Buffer<T> {
    fn as_view(&self) -> View<'_, T> {
        let Self { device, address, len, usage, .. } = self;
        View { device, address: *address, len: *len, usage, element: PhantomData }
    }
}

impl<T> DeviceSlice<T> for View<'_, T> {
    fn as_view(&self) -> View<'_, T> {
        View { ..*self }
    }
}

impl<T> DeviceSlice<T> for ViewMut<'_, T> {
    fn as_view(&self) -> View<'_, T> {
        self.0.as_view()
    }
}

impl<T> DeviceSliceMut<T> for Buffer<T> {}
impl<T> DeviceSliceMut<T> for ViewMut<'_, T> {}
