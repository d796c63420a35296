//! A block runs on one multiprocessor, so a launch with few blocks leaves some of them idle however
//! many threads it has. Smaller blocks spread the same threads further. Below 32 there is nothing
//! to gain, since a block always takes a whole warp.

use gpu::LaunchConfig;

/// The most threads to put in a block.
const LARGEST_BLOCK: u32 = 256;
/// The fewest, which is one warp.
const SMALLEST_BLOCK: u32 = 32;

/// Gives a launch with a thread for each of `len` elements, if there are any.
pub fn cover(len: u32, multiprocessors: u32) -> Option<LaunchConfig> {
    if len == 0 {
        return None;
    }

    // Halve the block while some multiprocessor would go without one.
    let mut block = LARGEST_BLOCK;
    while block > SMALLEST_BLOCK && len.div_ceil(block) < multiprocessors {
        block /= 2;
    }

    let blocks = len.div_ceil(block);
    Some(LaunchConfig::new(blocks, block))
}
