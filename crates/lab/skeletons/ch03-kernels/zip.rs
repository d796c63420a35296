//! Fade from one sound to another. Each element of `mixed` is `share` parts of `b` and `1 - share`
//! parts of `a`. The two inputs are equally long, and there may be more threads than elements.
//!
//! With `a` = `[0.0, 4.0]`, `b` = `[8.0, 0.0]` and `share` = `0.25`, `mixed` is `[2.0, 3.0]`.

use cuda_std::{kernel, thread};

/// Mixes `a` with `b`, with a thread for each element.
///
/// # Safety
/// `mixed` must have room for `a.len()` numbers.
#[kernel]
pub unsafe fn zip(a: &[f32], b: &[f32], share: f32, mixed: *mut f32) {
    // TODO: find this thread's element, make sure that it exists, and mix it.
}
