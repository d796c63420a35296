//! An event marks the end of the copier's queue as it is at that moment, so it must be recorded
//! after the upload. `wait` holds back the worker's stream, not the host, which goes straight on to
//! queue the next upload. `synchronize` would be right too, and would undo the overlap's other
//! half: the host could queue nothing meanwhile.

use gpu::{Buffer, LaunchConfig, Result, Stream};
use kernels::streams::stir_each;

/// The threads in a block. Each takes one number.
const BLOCK: u32 = 256;
/// How many times the kernel stirs each number.
const ROUNDS: u32 = 1;

/// Queues an upload and a kernel for each chunk. A chunk is some numbers, and a buffer for them.
///
/// # Safety
/// Each chunk's numbers must stay as they are until both streams have been waited for.
pub unsafe fn overlap(
    copier: &Stream,
    worker: &Stream,
    chunks: &mut [(&[u32], Buffer<u32>)],
) -> Result<()> {
    for (numbers, buffer) in chunks {
        let len = numbers.len();
        let blocks = (len as u32).div_ceil(BLOCK).max(1);
        let config = LaunchConfig::new(blocks, BLOCK);

        unsafe { copier.memcpy_htod_async(numbers, buffer)? };
        let arrived = copier.record_event()?;
        worker.wait(&arrived)?;
        unsafe { stir_each(worker, config, buffer, len as u32, ROUNDS)? };
    }
    Ok(())
}
