//! Each block lacks the sum of the blocks before it, and that is the scan of the blocks' totals: the
//! same problem, 64 times smaller. So the function calls itself, until the totals fit in one block.
//! A million numbers take four levels. The end of each launch is the barrier between blocks.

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

    if blocks > 1 {
        // A block's offset is the sum of the totals before it.
        let offsets = scan(stream, &totals)?;
        // SAFETY: the launch is the same, and there is an offset for each block.
        unsafe { add_offsets(stream, config, &offsets, &mut output, input.len())? };
    }
    Ok(output)
}
