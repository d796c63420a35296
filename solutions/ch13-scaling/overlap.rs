//! An event marks the end of the copier's queue as it is at that moment, so it must be recorded
//! after the upload. `wait` holds back the worker's stream, not the host, which goes straight on to
//! queue the next upload. `synchronize` would be right too, and would undo the overlap's other
//! half: the host could queue nothing meanwhile.

use gpu::{Buffer, Result, Stream};
use kernels::streams::stir_each;

/// # Safety
/// Each chunk's numbers must stay as they are until both streams have been waited for.
pub unsafe fn overlap(
    copier: &Stream,
    worker: &Stream,
    chunks: &mut [(&[u32], Buffer<u32>)],
) -> Result<()> {
    for (numbers, buffer) in chunks {
        let len = numbers.len();
        unsafe { copier.memcpy_htod_async(numbers, buffer)? };
        worker.wait(&copier.record_event()?)?;
        unsafe { stir_each(worker, ops::covering(len, 256, 256), buffer, len as u32, 1)? };
    }
    Ok(())
}
