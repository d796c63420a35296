//! Large copies to and from ordinary memory, by way of two pinned buffers.
//!
//! The driver does the same with one thread, which cannot copy as fast as the link can carry.

use super::Gpu;
use super::locked::Locked;
use super::team::{copy_past_the_cache, copy_together};
use crate::error::Result;
use cudarc::driver::sys::{self, CUevent_flags, CUpointer_attribute};
use cudarc::driver::{CudaEvent, CudaStream};
use std::mem::swap;

/// Below this, waking the threads takes longer than they save.
const FEWEST_BYTES: usize = 1 << 20;
/// The size of each pinned buffer.
const BUFFER_BYTES: usize = 16 << 20;

/// A pinned buffer, and an event that follows the latest copy to or from it.
pub(super) struct Slot {
    buffer: Locked,
    copied: CudaEvent,
}

/// Several chunks, so that the GPU can start early; but none so small that waking the threads counts.
fn chunk_len(bytes: usize) -> usize {
    (bytes / 4).clamp(2 << 20, BUFFER_BYTES)
}

impl Gpu {
    /// Queues a copy to `address`, unless staging would not help. `bytes` are free once it returns.
    pub fn upload_staged(&self, stream: &CudaStream, address: u64, bytes: &[u8]) -> Result<bool> {
        let chunk_len = chunk_len(bytes.len());
        // A whole buffer is too large to stay in the cores' caches anyway.
        let copy =
            if chunk_len < BUFFER_BYTES { copy_past_the_cache } else { <[u8]>::copy_from_slice };
        self.with_slots(bytes.as_ptr(), bytes.len(), |slot, other| {
            // ANCHOR: upload
            let mut place = address;
            for chunk in bytes.chunks(chunk_len) {
                // Wait until the GPU has taken what this buffer held before, and fill it again.
                self.wait_for(&slot.copied)?;
                let pinned = &mut slot.buffer.bytes()[..chunk.len()];
                copy_together(chunk, pinned, copy);

                // Queue its copy. While that runs, the next chunk goes into the other buffer.
                self.upload(stream, place, pinned)?;
                self.record(&slot.copied, stream)?;
                swap(slot, other);
                place += chunk.len() as u64;
            }
            // ANCHOR_END: upload
            Ok(())
        })
    }

    /// Copies from `address` once the queue gets that far, unless staging would not help.
    pub fn download_staged(
        &self,
        stream: &CudaStream,
        address: u64,
        bytes: &mut [u8],
    ) -> Result<bool> {
        let (len, chunk_len) = (bytes.len(), chunk_len(bytes.len()));
        let ask_for = |number: usize, slot: &mut Slot| {
            let start = number * chunk_len;
            if start >= len {
                return Ok(());
            }
            // Another stream's upload may still be reading this buffer.
            self.wait_for(&slot.copied)?;
            let pinned = &mut slot.buffer.bytes()[..chunk_len.min(len - start)];
            self.download(stream, address + start as u64, pinned)?;
            self.record(&slot.copied, stream)
        };
        self.with_slots(bytes.as_ptr(), len, |slot, other| {
            ask_for(0, slot)?;
            for (number, chunk) in bytes.chunks_mut(chunk_len).enumerate() {
                ask_for(number + 1, other)?;
                self.wait_for(&slot.copied)?;
                copy_together(&slot.buffer.bytes()[..chunk.len()], chunk, <[u8]>::copy_from_slice);
                swap(slot, other);
            }
            Ok(())
        })
    }

    /// Lends `work` both buffers, and says so; unless the `len` bytes at `host` are few or pinned
    /// already, or there are no buffers to be had.
    fn with_slots(
        &self,
        host: *const u8,
        len: usize,
        work: impl FnOnce(&mut Slot, &mut Slot) -> Result<()>,
    ) -> Result<bool> {
        if len < FEWEST_BYTES || self.is_pinned(host)? {
            return Ok(false);
        }
        // Another thread's copy may have them, and be waiting for a long queue.
        let Ok(mut slots) = self.staging.try_lock() else { return Ok(false) };
        if slots.is_none() {
            *slots = self.new_slot()?.zip(self.new_slot()?).map(Into::into);
        }
        let Some([slot, other]) = &mut *slots else { return Ok(false) };
        work(slot, other).map(|()| true)
    }

    /// The driver knows nothing of ordinary memory, and gives its type as 0.
    fn is_pinned(&self, host: *const u8) -> Result<bool> {
        let (mut kind, mut which) = (0u32, CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
        let mut answer = (&raw mut kind).cast();
        // SAFETY: it is asked for one attribute, which has 32 bits.
        self.call("look at the host's memory", || unsafe {
            sys::cuPointerGetAttributes(1, &mut which, &mut answer, host.addr() as u64).result()
        })?;
        Ok(kind != 0)
    }

    fn new_slot(&self) -> Result<Option<Slot>> {
        let untimed = Some(CUevent_flags::CU_EVENT_DISABLE_TIMING);
        let copied = self.check("make an event", self.context.new_event(untimed))?;
        Ok(Locked::new(self, BUFFER_BYTES)?.map(|buffer| Slot { buffer, copied }))
    }

    fn record(&self, event: &CudaEvent, stream: &CudaStream) -> Result<()> {
        self.check("record an event", event.record(stream))
    }

    fn wait_for(&self, event: &CudaEvent) -> Result<()> {
        self.check("wait for a copy", event.synchronize())
    }
}
