//! A kernel that prints. Formatting is a lot of code, so it has a module to itself.

// ANCHOR: hello
extern crate alloc;

use cuda_std::{kernel, thread};

/// Each thread prints its place in the grid.
///
/// # Safety
/// Any launch is safe, but a large one prints a great deal.
#[kernel]
pub unsafe fn hello() {
    let block = thread::block_idx_x();
    let thread = thread::thread_idx_x();
    cuda_std::println!("hello from thread {} of block {}", thread, block);
}
// ANCHOR_END: hello
