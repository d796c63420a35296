//! One index serves all three arrays. `share` is a plain value: every thread gets its own copy,
//! and it needs no buffer.

use cuda_std::{kernel, thread};

/// Mixes `a` with `b`, with a thread for each element.
///
/// # Safety
/// `mixed` must have room for `a.len()` numbers.
#[kernel]
pub unsafe fn zip(a: &[f32], b: &[f32], share: f32, mixed: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        unsafe { *mixed.add(i) = (1.0 - share) * a[i] + share * b[i] };
    }
}
