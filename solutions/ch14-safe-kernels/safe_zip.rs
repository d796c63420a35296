//! `slot()` does the work of both the index and the guard: a thread gets its own element, or `None`.
//! No other thread can get that slot, so writing to it needs no `unsafe`.
//!
//! The kernel would be safe without `requires` too. But then a short input would be a panic half-way
//! through the work, and the end of a long one would be ignored. Two equalities tie three lengths
//! together.

#![forbid(unsafe_code)]

use cuda_std::kernel;
use kernel_support::safe::PerThread;

/// Mixes `a` with `b`, with a thread for each element.
#[kernel(requires(a.len() == mixed.len(), b.len() == mixed.len()))]
pub fn safe_zip(a: &[f32], b: &[f32], share: f32, mixed: PerThread<f32>) {
    if let Some(slot) = mixed.slot() {
        let i = slot.index();
        slot.set((1.0 - share) * a[i] + share * b[i]);
    }
}
