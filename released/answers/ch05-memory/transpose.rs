//! A thread does not write the number that it read. The square as a whole moves from (top, left) to
//! (left, top), and x runs along a row both times, so global memory sees only neighbours. The
//! turning happens in shared memory. Reading and writing each need a guard of their own.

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
        unsafe { TILE[y][x] = MaybeUninit::new(number) };
    }
    thread::sync_threads();
    if left + y < columns && top + x < rows {
        unsafe { *output.add((left + y) * rows + top + x) = TILE[x][y].assume_init() };
    }
}
