//! Room that an operation needs only while it runs, and results of more than one type.

use gpu::bytemuck::Pod;
use gpu::{Buffer, DeviceSliceMut, Error, Result, Stream};
use kernels::jobs::Target;
use std::marker::PhantomData;

/// Room from the stream's pool. It may be dropped as soon as the work on it has been queued.
pub fn take<T: Pod>(stream: &Stream, len: usize) -> Result<Buffer<T>> {
    if stream.is_capturing() {
        // The graph would outlive it.
        return Err(Error::NotInGraph);
    }
    stream.pooled()?.alloc(len)
}

/// Whether some work failed only because [`take`] did.
pub fn was_refused(result: &Result<()>) -> bool {
    matches!(result, Err(Error::NotInGraph | Error::OutOfMemory { .. }))
}

/// A buffer of `bf16` or `f32` that is borrowed for a kernel to write.
pub struct Output<'b> {
    pub target: Target,
    pub len: usize,
    buffer: PhantomData<&'b mut ()>,
}

impl<'b> Output<'b> {
    pub fn new<T>(stream: &Stream, buffer: &'b mut impl DeviceSliceMut<T>) -> Result<Self> {
        stream.check_holds(buffer)?;
        let view = buffer.as_view();
        let target = Target { address: view.device_ptr(), number_bytes: size_of::<T>() as u64 };
        Ok(Self { target, len: view.len(), buffer: PhantomData })
    }
}
