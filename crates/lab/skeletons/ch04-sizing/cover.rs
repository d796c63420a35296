//! Choose a launch that gives each of `len` elements a thread.
//!
//! Blocks of 256 are right for a long list, but a short one would then leave most multiprocessors
//! with no block. So use the largest of 256, 128, 64 and 32 threads that makes at least as many
//! blocks as there are `multiprocessors`, and 32 if none does. Use no more blocks than you need.
//! With no elements there is no launch, so return `None`.
//!
//! On 4 multiprocessors, 1,000 elements get 4 blocks of 256, and 300 get 5 blocks of 64.

use gpu::LaunchConfig;

/// The most threads to put in a block.
const LARGEST_BLOCK: u32 = 256;
/// The fewest, which is one warp.
const SMALLEST_BLOCK: u32 = 32;

/// Gives a launch with a thread for each of `len` elements, if there are any.
pub fn cover(len: u32, multiprocessors: u32) -> Option<LaunchConfig> {
    // TODO: choose the block, and then the grid.
    Some(LaunchConfig::new(1, LARGEST_BLOCK))
}
