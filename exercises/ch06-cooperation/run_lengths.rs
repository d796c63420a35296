//! A **run** is a stretch of equal neighbours. **Run-length encoding** shrinks a list by keeping
//! only each run's value and its length. Encode `input`, and return two buffers, each with exactly
//! one element for each run, in order: the values, and the lengths.
//!
//! The list may be empty, may be one long run, or may have no two neighbours alike. It has up to
//! 2²⁴ numbers. You will need to know on the host how many runs there are, so you may copy up to 64
//! bytes in all, but no more. `stream.clone_dtoh(&buffer.slice(i..i + 1)?)` fetches one element.
//! Write any scan that you need yourself.
//!
//! `[7, 7, 7, 2, 9, 9, 7]` gives the values `[7, 2, 9, 7]` and the lengths `[3, 1, 2, 1]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Gives each run's value, and each run's length.
pub fn run_lengths(stream: &Stream, input: &Buffer<u32>) -> Result<(Buffer<u32>, Buffer<u32>)> {
    todo!()
}
