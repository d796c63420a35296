//! A kernel, as rust-cuda would have it.

use cuda_std::{kernel, thread};

/// Sets each `y[i]` to `a * x[i] + y[i]`.
///
/// # Safety
/// Launch along x only. `y` must be as long as `x`.
#[kernel]
pub unsafe fn saxpy(a: f32, x: &[f32], y: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < x.len() {
        unsafe { *y.add(i) += a * x[i] };
    }
}
