//! A thread does not write the number that it read. The tile as a whole moves from (top, left) to
//! (left, top), and x runs along a row both times, so global memory sees only neighbours. The
//! turning happens in shared memory. Reading and writing each need a guard of their own.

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
        unsafe { TILE[y][x] = MaybeUninit::new(number) };
    }
    thread::sync_threads(); // the tile is full

    // Column y of the tile becomes a row of the output, which has `columns` rows of `rows` numbers.
    let out_row = left + y;
    let out_column = top + x;
    if out_row < columns && out_column < rows {
        let number = unsafe { TILE[x][y].assume_init() };
        unsafe { *output.add(out_row * rows + out_column) = number };
    }
}
