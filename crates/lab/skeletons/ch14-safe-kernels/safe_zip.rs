//! This is chapter 3's fade from one sound to another, and it works. Each element of `mixed` is
//! `share` parts of `b` and `1 - share` parts of `a`. But it trusts its caller to give it room.
//!
//! Make it a safe kernel. Start the code with the line `#![forbid(unsafe_code)]`, and reach this:
//!
//! `pub fn safe_zip(a: &[f32], b: &[f32], share: f32, mixed: PerThread<f32>)`
//!
//! Unless all three lists are equally long, the launch must be refused before any thread runs.
//!
//! With `a` = `[0.0, 4.0]`, `b` = `[8.0, 0.0]` and `share` = `0.25`, `mixed` is `[2.0, 3.0]`.
//! With `b` = `[8.0]`, the launch is refused.

use cuda_std::{kernel, thread};
use kernel_support::safe::PerThread;

// TODO: turn what `# Safety` asks of the caller into a contract, which the launch checks.
/// Mixes `a` with `b`, with a thread for each element.
///
/// # Safety
/// The launch must be along x only. `mixed` must have room for `a.len()` numbers.
#[kernel]
pub unsafe fn safe_zip(a: &[f32], b: &[f32], share: f32, mixed: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        unsafe { *mixed.add(i) = (1.0 - share) * a[i] + share * b[i] };
    }
}
