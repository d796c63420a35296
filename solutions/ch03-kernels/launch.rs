//! Copy in, allocate, launch, copy out. Rounding the blocks up covers the last few numbers, and
//! the kernel's guard turns the spare threads away. A grid of no blocks is an error, so no numbers
//! means no launch. The copy back waits for the kernel, so no other wait is needed.

use gpu::{LaunchConfig, Result, Stream};

/// The threads in a block.
const BLOCK: u32 = 256;

/// Gives each of `numbers` doubled, by a kernel.
pub fn launch(stream: &Stream, numbers: &[f32]) -> Result<Vec<f32>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let input = stream.clone_htod(numbers)?;
    let mut output = stream.alloc(numbers.len())?;

    let len = u32::try_from(numbers.len()).expect("a thread's index has 32 bits");
    let blocks = len.div_ceil(BLOCK);
    let config = LaunchConfig::new(blocks, BLOCK);
    // SAFETY: `output` is as long as `input`.
    unsafe { kernels::first::double(stream, config, &input, &mut output)? };

    stream.clone_dtoh(&output)
}
