//! Pinned memory that a GPU keeps for its own use.

use super::Gpu;
use crate::error::Result;
use cudarc::driver::{CudaContext, result};
use std::ptr::NonNull;
use std::sync::Arc;

/// A `Pinned` would hold its device, which could then never close.
pub(super) struct Locked {
    context: Arc<CudaContext>,
    bytes: NonNull<[u8]>,
}

// SAFETY: it owns its bytes, as a `Box` does.
unsafe impl Send for Locked {}

impl Locked {
    /// `None` if the host cannot spare it.
    pub fn new(gpu: &Gpu, len: usize) -> Result<Option<Self>> {
        Ok(gpu.alloc_pinned(len)?.map(|start| {
            // SAFETY: there is room for `len` bytes.
            unsafe { start.cast::<u8>().write_bytes(0, len) };
            let bytes = NonNull::slice_from_raw_parts(start.cast(), len);
            Self { context: gpu.context.clone(), bytes }
        }))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: they are ours, and whoever queues a copy waits for it before touching them.
        unsafe { self.bytes.as_mut() }
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // SAFETY: the driver waits for queued copies. After a crash this fails, harmlessly.
        let free = |()| unsafe { result::free_host(self.bytes.as_ptr().cast()) };
        let _ = self.context.bind_to_thread().and_then(free);
    }
}
