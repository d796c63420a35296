//! Turn the rows of a matrix into columns. Blocks are 32×32, and the grid covers `input`, with x
//! along a row.
//!
//! As given, the kernel is right, but each of its stores touches 32 sectors. Pass the block's square
//! through shared memory, so that loads and stores both touch about 4.
//!
//! `[[1, 2, 3], [4, 5, 6]]` becomes `[[1, 4], [2, 5], [3, 6]]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// # Safety
/// `input` and `output` must each hold `rows * columns` numbers.
#[kernel]
pub unsafe fn transpose(input: &[f32], output: *mut f32, rows: usize, columns: usize) {
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<f32>; 33]; 32] = [[MaybeUninit::uninit(); 33]; 32];

    let (x, y) = (thread::thread_idx_x() as usize, thread::thread_idx_y() as usize);
    let (left, top) = (32 * thread::block_idx_x() as usize, 32 * thread::block_idx_y() as usize);
    if top + y < rows && left + x < columns {
        let number = input[(top + y) * columns + left + x];
        // TODO: put it in the tile instead.
        unsafe { *output.add((left + x) * rows + top + y) = number };
    }
    // TODO: wait, and then write a number from the tile.
}
