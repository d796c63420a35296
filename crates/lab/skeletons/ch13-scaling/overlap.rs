//! Each chunk is uploaded on the stream `copier` and stirred on the stream `worker`, so that one
//! chunk can travel while the one before is stirred. But nothing makes a kernel wait for its chunk.
//!
//! Add what is missing. The host must not wait at all, and each piece of work must stay on its
//! stream.
//!
//! With three chunks there should be three uploads, three launches, and no finding.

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
        // TODO: hold the kernel back until this chunk has arrived.
        unsafe { stir_each(worker, config, buffer, len as u32, ROUNDS)? };
    }
    Ok(())
}
