//! Write the host's side. Double `numbers` on the device with the chapter's kernel,
//! `kernels::first::double`, and return the result.
//!
//! Use blocks of 256 threads, and no more blocks than you need. `numbers` may be empty.
//!
//! `[1.0, 2.5]` becomes `[2.0, 5.0]`, with 1 block. 257 numbers need 2.

use gpu::{LaunchConfig, Result, Stream};

/// The threads in a block.
const BLOCK: u32 = 256;

/// Gives each of `numbers` doubled, by a kernel.
pub fn launch(stream: &Stream, numbers: &[f32]) -> Result<Vec<f32>> {
    // TODO: copy `numbers` to the device, and allocate the output.

    // TODO: work out how many blocks are needed, and launch the kernel.

    // TODO: copy the output back.
    Ok(Vec::new())
}
