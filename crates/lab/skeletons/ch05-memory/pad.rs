//! Each student has 32 marks, stored one student after another. Find each student's total.
//!
//! As given, the kernel is right, and its global loads are perfect: a block of 32 threads brings in 32
//! students, and then each thread adds up one. But each of its shared loads takes 32 wavefronts.
//! Get rid of every bank conflict.
//!
//! A student whose marks are all 2 has a total of 64.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The threads in a block, and so the students that it takes.
const BLOCK: usize = 32;
/// How many marks each student has.
const MARKS: usize = 32;
// TODO: which bank holds each student's first mark?
/// From one row of the tile to the next, in words.
const PITCH: usize = 32;

/// Adds up each student's marks.
///
/// # Safety
/// Launch a block of 32 threads for each 32 students. `totals` must have room for every student.
#[kernel]
pub unsafe fn pad(marks: &[u32], totals: *mut u32) {
    /// It has a row for each of the block's students.
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<u32>; BLOCK * PITCH] = [MaybeUninit::uninit(); BLOCK * PITCH];

    let thread = thread::thread_idx_x() as usize;
    let first_student = BLOCK * thread::block_idx_x() as usize;
    // The last block may have fewer students than threads.
    let students_left = marks.len() / MARKS - first_student;
    let students = students_left.min(BLOCK);

    // Bring in one student at a time, with a thread for each mark.
    for row in 0..students {
        let mark = marks[(first_student + row) * MARKS + thread];
        unsafe { TILE[row * PITCH + thread] = MaybeUninit::new(mark) };
    }
    thread::sync_threads(); // the tile is full

    // Each thread adds up one student's row.
    if thread < students {
        let mut total = 0;
        for column in 0..MARKS {
            total += unsafe { TILE[thread * PITCH + column].assume_init() };
        }
        unsafe { *totals.add(first_student + thread) = total };
    }
}
