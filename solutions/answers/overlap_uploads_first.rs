//! Every upload ends before any kernel starts.

use gpu::{Buffer, Result, Stream};
use kernels::streams::stir_each;

pub unsafe fn overlap(
    copier: &Stream,
    worker: &Stream,
    chunks: &mut [(&[u32], Buffer<u32>)],
) -> Result<()> {
    for (numbers, buffer) in chunks.iter_mut() {
        unsafe { copier.memcpy_htod_async(numbers, buffer)? };
    }
    worker.wait(&copier.record_event()?)?;
    for (numbers, buffer) in chunks {
        let len = numbers.len();
        unsafe { stir_each(worker, ops::covering(len, 256, 256), buffer, len as u32, 1)? };
    }
    Ok(())
}
