//! Safe kernels of one dimension.
// The book shows findings in these kernels.

// ANCHOR: imports
#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::PerThread;
// ANCHOR_END: imports
// ANCHOR: more_imports
use kernel_support::safe::{GridStride, Update};
// ANCHOR_END: more_imports

// ANCHOR: double
/// Doubles any number of numbers, one a thread.
#[kernel]
pub fn double(input: &[f32], output: PerThread<f32>) {
    if let Some(slot) = output.slot() {
        slot.set(2.0 * input[slot.index()]);
    }
}
// ANCHOR_END: double

// ANCHOR: add
/// Adds two lists, one number a thread.
#[kernel(requires(a.len() == sums.len(), b.len() == sums.len()))]
pub fn add(a: &[f32], b: &[f32], sums: PerThread<f32>) {
    if let Some(slot) = sums.slot() {
        let i = slot.index();
        slot.set(a[i] + b[i]);
    }
}
// ANCHOR_END: add

// ANCHOR: scale
/// Multiplies every number by `factor`, in place, with however many threads there are.
#[kernel]
pub fn scale(factor: f32, numbers: GridStride<f32, Update>) {
    for slot in numbers.slots() {
        slot.set(factor * slot.get());
    }
}
// ANCHOR_END: scale
