//! A block for each row's sum: the unsafe twin of the one in `safe_blocks.rs`.

#[path = "common/together.rs"]
mod together;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use together::block_sum;

/// The threads in a block.
const BLOCK: usize = 256;

/// Adds up each row of a matrix.
///
/// # Safety
/// Launch a block of 256 threads for each row, along x. `input` must hold `columns` numbers for each
/// block, and `sums` must have room for one.
#[kernel]
pub unsafe fn row_sums(input: *const f32, sums: *mut f32, columns: usize) {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f32; BLOCK / 32]> = MaybeUninit::uninit();

    let row = thread::block_idx_x() as usize;
    let mut column = thread::thread_idx_x() as usize;
    let mut sum = 0.0;
    while column < columns {
        sum += unsafe { *input.add(row * columns + column) };
        column += BLOCK;
    }

    let total = unsafe { block_sum(sum, (&raw mut SLOTS).cast()) };
    if thread::thread_idx_x() == 0 {
        unsafe { *sums.add(row) = total };
    }
}
