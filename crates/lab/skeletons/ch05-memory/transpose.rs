//! Turn the rows of a matrix into columns. Blocks are 32×32, and the grid covers `input`, with x
//! along a row.
//!
//! As given, the kernel is right, but each of its stores touches 32 sectors. Pass the block's tile
//! through shared memory, so that loads and stores both touch about 4.
//!
//! `[[1, 2, 3], [4, 5, 6]]` becomes `[[1, 4], [2, 5], [3, 6]]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The side of a block, and of its tile.
const SIDE: usize = 32;
/// From one row of the tile to the next. The spare word keeps a column out of one bank.
const PITCH: usize = SIDE + 1;

/// Turns `input`, which is `rows`×`columns`, into `output`, which is `columns`×`rows`.
///
/// # Safety
/// Launch a block of 32×32 threads for each tile of `input`, with x along a row. `input` and
/// `output` must each hold `rows * columns` numbers.
#[kernel]
pub unsafe fn transpose(input: &[f32], output: *mut f32, rows: usize, columns: usize) {
    #[address_space(shared)]
    static mut TILE: [[MaybeUninit<f32>; PITCH]; SIDE] = [[MaybeUninit::uninit(); PITCH]; SIDE];

    // The thread's place in its block.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    // Where the block's tile starts in the input.
    let left = SIDE * thread::block_idx_x() as usize;
    let top = SIDE * thread::block_idx_y() as usize;

    let in_row = top + y;
    let in_column = left + x;
    if in_row < rows && in_column < columns {
        let number = input[in_row * columns + in_column];
        // TODO: put it in the tile instead.
        unsafe { *output.add(in_column * rows + in_row) = number };
    }
    // TODO: wait, and then write a number from the tile.
}
