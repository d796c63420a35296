//! Does not compile: a slot cannot be left where another thread would find it.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::{PerThread, Slot};

// ANCHOR: kernel
/// Whatever hands a value to another thread asks, as this does, that it be `Send`.
fn hand_over(_: impl Send) {}

#[kernel]
pub fn give_away(output: PerThread<f32>) {
    let slot: Option<Slot<f32>> = output.slot();
    hand_over(slot);
}
// ANCHOR_END: kernel
