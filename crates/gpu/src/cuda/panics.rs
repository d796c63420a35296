//! Waiting for a stream, and learning whether any of its kernels panicked.

use super::locked::Locked;
use super::{Gpu, Unsettled};
use crate::error::Result;
use crate::lock;
use cudarc::driver::CudaStream;
use std::ffi::{c_int, c_void};

unsafe extern "C" {
    fn fflush(stream: *mut c_void) -> c_int;
}

/// A panic record starts with the count of the threads that have panicked.
const COUNT_BYTES: usize = size_of::<u32>();
const PAGE_BYTES: usize = 4096;

impl Gpu {
    /// Queues one `last` copy, waits for the stream, and then looks whether any of its kernels panicked.
    pub fn synchronize(
        &self,
        stream: &CudaStream,
        last: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let is_ours = |launch: &Unsettled| launch.stream == stream.cu_stream() as usize;
        let records: Vec<u64> = (lock(&self.unsettled).iter().filter(|launch| is_ours(launch)))
            .filter_map(|launch| launch.module.panic_record)
            .collect();
        let clean = self.wait_and_find_clean(stream, records, last)?;

        let settled: Vec<_> = lock(&self.unsettled).extract_if(.., |it| is_ours(it)).collect();
        if !settled.is_empty() {
            // SAFETY: null means all of C's streams. The driver prints kernels' text through them.
            unsafe { fflush(std::ptr::null_mut()) };
        }
        let in_doubt =
            |launch: &&Unsettled| !clean.iter().any(|at| launch.module.panic_record == Some(*at));
        let suspects = settled.iter().filter(in_doubt);
        let panics: Vec<_> =
            suspects.map(|launch| launch.module.take_panic(self, stream)).collect();
        panics.into_iter().collect()
    }

    /// Waits for the stream, and returns those of the `records` that are seen to hold no panic. Their
    /// counts join the queue, bound for pinned memory, so that one wait serves for them all.
    fn wait_and_find_clean(
        &self,
        stream: &CudaStream,
        records: Vec<u64>,
        last: impl FnOnce() -> Result<()>,
    ) -> Result<Vec<u64>> {
        let wait =
            || last().and_then(|()| self.check("finish its queued work", stream.synchronize()));
        let page = if records.is_empty() { None } else { self.spare_page()? };
        let Some(mut page) = page else { return wait().map(|()| Vec::new()) };
        for (record, count) in records.iter().zip(page.bytes().chunks_mut(COUNT_BYTES)) {
            self.download(stream, *record, count)?;
        }
        wait()?;
        let counts = page.bytes().chunks(COUNT_BYTES);
        let clean = records.into_iter().zip(counts).filter(|(_, count)| *count == [0; COUNT_BYTES]);
        let clean = clean.map(|(record, _)| record).collect();
        lock(&self.spare_pages).push(page);
        Ok(clean)
    }

    fn spare_page(&self) -> Result<Option<Locked>> {
        let spare = lock(&self.spare_pages).pop();
        spare.map_or_else(|| Locked::new(self, PAGE_BYTES), |page| Ok(Some(page)))
    }
}
