//! With rows 32 words apart, every student's first mark was in bank 0. With 33, student `t` starts in
//! bank `t`. Any odd pitch would do, since it shares no factor with 32; 34 would leave two lanes in
//! each bank.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// From one row of the tile to the next, in words.
const PITCH: usize = 33;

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
