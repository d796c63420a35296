//! Write causal attention with grouped heads, for a sequence of any length, without storing its
//! scores.
//!
//! Every query, key and value has 64 numbers. They lie as a model's matrix products leave them,
//! **token by token**, and not head by head: `q` and `output` are tokens × `heads` × 64, and `k`
//! and `v` are tokens × `key_heads` × 64. `heads` is a multiple of `key_heads`, and head `h` of the
//! queries uses head `h / (heads / key_heads)` of the keys and the values. Each buffer starts at a
//! multiple of 16 bytes.
//!
//! A token's query sees its own token's key, and those of all the earlier tokens. Its scores are
//! its dot products with those, over 8. Its output is their values, each times the softmax of its
//! score, added up. Scores may be hundreds above or below 0, and there may be no tokens.
//!
//! Memory must grow only as the length does. You may allocate at most `output.len()` numbers.
//! You may store at most twice that many to global memory, counting the output, which is all you need.
//! Leave the inputs as they are, and copy nothing to or from the host.
//!
//! For the grades, mind that `GpuFloat::exp` has dozens of instructions and a load.
//! `cuda_std::intrinsics::fast_expf` is two instructions, and is close enough.
//!
//! Take one head of two tokens, whose keys are equal, and whose values start `[1, 0]` and `[3, 8]`.
//! The outputs start `[1, 0]` and `[2, 4]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Writes the causal attention of a sequence's tokens to one another.
pub fn fused_attention(
    stream: &Stream,
    q: &Buffer<f32>,
    k: &Buffer<f32>,
    v: &Buffer<f32>,
    output: &mut Buffer<f32>,
    heads: usize,
    key_heads: usize,
) -> Result<()> {
    todo!()
}
