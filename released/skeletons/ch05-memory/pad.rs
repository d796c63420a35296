//! Each student has 32 marks, stored one student after another. Find each student's total.
//!
//! As given, the kernel is right, and its global loads are perfect: a block of 32 threads brings in 32
//! students, and then each thread adds up one. But each of its shared loads takes 32 wavefronts.
//! Get rid of every bank conflict.
//!
//! A student whose marks are all 2 has a total of 64.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

// TODO: which bank holds each student's first mark?
/// From one row of the tile to the next, in words.
const PITCH: usize = 32;

/// # Safety
/// Launch a block of 32 threads for each 32 students. `totals` must have room for every student.
#[kernel]
pub unsafe fn pad(marks: &[u32], totals: *mut u32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; 32 * PITCH] = [MaybeUninit::uninit(); 32 * PITCH];

    let (t, first) = (thread::thread_idx_x() as usize, 32 * thread::block_idx_x() as usize);
    let students = (marks.len() / 32 - first).min(32);
    for row in 0..students {
        unsafe { TILE[row * PITCH + t] = MaybeUninit::new(marks[(first + row) * 32 + t]) };
    }
    thread::sync_threads();
    if t < students {
        let total = (0..32).map(|mark| unsafe { TILE[t * PITCH + mark].assume_init() }).sum();
        unsafe { *totals.add(first + t) = total };
    }
}
