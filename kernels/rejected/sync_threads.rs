//! Does not compile: this barrier would not notice a missing thread.

#![forbid(unsafe_code)]

use cuda_std::{kernel, thread};

// ANCHOR: kernel
#[kernel]
pub fn wait() {
    if thread::thread_idx_x() < 16 {
        thread::sync_threads();
    }
}
// ANCHOR_END: kernel
