//! Smooth a recording that is far larger than the device's memory. Set `output[i]` to the sum of
//! the 16 numbers from `input[i]` to `input[i + 15]`. `input` is 15 longer than `output`, which may
//! be empty. No sum overflows.
//!
//! `gpu.free_memory()?` is a `u64` that says how many bytes you may hold on the device: at least
//! 16,384, but perhaps only a tenth of what the job takes. So send the recording through in chunks,
//! and make them a **pipeline**: while the kernel works on one chunk, others must be free to
//! travel. The check measures that from your streams and waits, so it needs no GPU.
//!
//! Both slices are in pinned memory, so copy straight from the one and into the other. Your kernel
//! must do the adding. `output` must be complete when you return.
//!
//! If `input` is the numbers from 1 to 18, `output` is `[136, 152, 168]`.

use gpu::{Device, Result};

#[project::kernels]
mod device {
    // TODO: your kernel.
}

/// Sets each element of `output` to the sum of 16 neighbours in `input`.
pub fn pipeline(gpu: &Device, input: &[u32], output: &mut [u32]) -> Result<()> {
    todo!()
}
