//! Correct kernels whose cost depends on an argument, for comparing counters.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

// ANCHOR: global
/// Copies elements that lie `stride` apart.
///
/// # Safety
/// `output` must have room for one number a thread.
#[kernel]
pub unsafe fn gather(input: &[f32], stride: usize, output: *mut f32) {
    let i = thread::index_1d() as usize;
    let value = input[i * stride];
    unsafe { *output.add(i) = value };
}
// ANCHOR_END: global

// ANCHOR: shared
/// Each thread passes its number to its neighbour, in slots that lie `stride` apart.
///
/// # Safety
/// Launch one block of 32 threads, with a `stride` of 1 to 33. `output` must have room for 32.
#[kernel]
pub unsafe fn pass_along(stride: usize, output: *mut u32) {
    #[address_space(shared)]
    static mut SLOTS: [MaybeUninit<u32>; 1024] = [MaybeUninit::uninit(); 1024];

    let thread = thread::thread_idx_x() as usize;
    unsafe { SLOTS[thread * stride] = MaybeUninit::new(thread as u32) };
    thread::sync_threads();
    let neighbour = (thread + 1) % 32;
    let value = unsafe { SLOTS[neighbour * stride].assume_init() };
    unsafe { *output.add(thread) = value };
}
// ANCHOR_END: shared

// ANCHOR: branch
/// Threads take turns, `run` at a time, to mark their element or to leave it alone.
///
/// # Safety
/// `marks` must have room for one number a thread.
#[kernel]
pub unsafe fn stripes(run: u32, marks: *mut u8) {
    let i = thread::index_1d();
    if (i / run).is_multiple_of(2) {
        unsafe { *marks.add(i as usize) = 1 };
    }
}
// ANCHOR_END: branch
