//! Return the `k` largest of `numbers`, largest first, in a buffer of exactly `k` elements. A
//! search engine does this with its scores, and a language model with the probabilities of its next
//! word.
//!
//! `k` is from 1 to 32, and no more than the number of numbers, of which there may be millions.
//! They are all finite, and may all be negative. A value that is there several times counts each
//! time. Leave `numbers` as it is, and copy nothing to or from the host.
//!
//! `[3, 9, -1, 9, 4]` with `k` = 3 gives `[9, 9, 4]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Gives the `k` largest of `numbers`, largest first.
pub fn top_k(stream: &Stream, numbers: &Buffer<f32>, k: usize) -> Result<Buffer<f32>> {
    todo!()
}
