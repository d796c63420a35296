//! Half precision, singly and in pairs.

// ANCHOR: singly
use cuda_std::{f16, kernel, thread};

/// Adds two lists.
///
/// # Safety
/// Launch along x only. `sums` must be as long as `a`.
#[kernel]
pub unsafe fn add(a: &[f16], b: &[f16], sums: *mut f16) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        unsafe { *sums.add(i) = a[i] + b[i] };
    }
}
// ANCHOR_END: singly

// ANCHOR: pairs
use kernel_support::half::Pair;

/// The same, with two numbers for each thread.
///
/// # Safety
/// Launch along x only. `sums` must be as long as `a`.
#[kernel]
pub unsafe fn add_pairs(a: &[Pair<f16>], b: &[Pair<f16>], sums: *mut Pair<f16>) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        unsafe { *sums.add(i) = a[i] + b[i] };
    }
}
// ANCHOR_END: pairs
