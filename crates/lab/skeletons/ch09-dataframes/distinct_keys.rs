//! How many different customers are there in a column of customer numbers? Count the distinct
//! values in `keys`, with a **hash table** of your own on the device, and a thread for each key.
//!
//! A key may be any `u32`, even 0 or `u32::MAX`. There may be no keys, or up to 2²⁸. They may be
//! all alike or all different, and may follow a pattern, such as being multiples of 65,536.
//!
//! Hold at most 32 bytes of the device's memory for each key, and 4,096 more. Copy at most 64 bytes
//! to or from the host.
//!
//! `[7, 0, 7, 7, 12, 0]` has 3.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernel.
}

/// Gives how many different values there are in `keys`.
pub fn distinct_keys(stream: &Stream, keys: &Buffer<u32>) -> Result<u32> {
    todo!()
}
