//! Return, for each number, the sum of all those before it. Use only the chapter's `scan_blocks` and
//! `add_offsets` kernels, with blocks of `BLOCK` threads, and copy nothing to the host.
//!
//! As given, the code is right for one block. Make it right for any length, even where the blocks'
//! totals themselves need many blocks.
//!
//! `[3, 1, 4, 1]` becomes `[0, 3, 4, 8]`.

use gpu::{Buffer, LaunchConfig, Result, Stream};
use kernels::scan::{add_offsets, scan_blocks};

/// The threads in a block.
const BLOCK: u32 = 64;

/// Gives the exclusive scan of `input`: for each number, the sum of all those before it.
pub fn scan(stream: &Stream, input: &Buffer<u32>) -> Result<Buffer<u32>> {
    let blocks = input.len().div_ceil(BLOCK as usize).max(1);
    let config = LaunchConfig::new(blocks as u32, BLOCK);
    let mut output = stream.alloc(input.len())?;
    let mut totals = stream.alloc(blocks)?;

    // Each block scans its own numbers, and writes their total.
    // SAFETY: `output` is as long as `input`, and there is a total for each block.
    unsafe { scan_blocks(stream, config, input, &mut output, &mut totals)? };

    // TODO: every block but the first is missing something.
    Ok(output)
}
