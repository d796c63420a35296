//! Adding two lists, element by element.

#[path = "common/quad.rs"]
mod quad;

use cuda_std::{kernel, thread};
use quad::Quad;

// ANCHOR: index
/// As `index_1d`, but worked out in 64 bits, so that it is still right past 2³² threads.
#[inline(always)]
fn index() -> usize {
    let block = thread::block_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;
    let thread = thread::thread_idx_x() as usize;
    block * threads + thread
}
// ANCHOR_END: index

// ANCHOR: add
/// One number a thread.
///
/// # Safety
/// Launch along x only, with a thread for each number. `b` and `sums` must be as long as `a`.
#[kernel]
pub unsafe fn add(a: &[f32], b: *const f32, sums: *mut f32) {
    let i = index();
    if i < a.len() {
        unsafe { *sums.add(i) = a[i] + *b.add(i) };
    }
}
// ANCHOR_END: add

// ANCHOR: add_wide
/// Four numbers a thread.
///
/// # Safety
/// Launch along x only, with a thread for each four numbers. `b` and `sums` must be as long as `a`,
/// and all three must start at a multiple of 16 bytes.
#[kernel]
pub unsafe fn add_wide(a: &[f32], b: *const f32, sums: *mut f32) {
    let first = 4 * index();
    if first + 4 <= a.len() {
        // Two loads, of 16 bytes each.
        let from_a: Quad<f32> = unsafe { *a.as_ptr().add(first).cast() };
        let from_b: Quad<f32> = unsafe { *b.add(first).cast() };
        let mut four_sums = [0.0; 4];
        for j in 0..4 {
            four_sums[j] = from_a.0[j] + from_b.0[j];
        }
        // One store, of 16 bytes.
        unsafe { *sums.add(first).cast() = Quad(four_sums) };
    } else {
        // At most one thread finds anything to do here: the last one, two or three numbers.
        for i in first..a.len() {
            unsafe { *sums.add(i) = a[i] + *b.add(i) };
        }
    }
}
// ANCHOR_END: add_wide
