//! The barrier kept each step's reads after its writes. Nothing kept the *next* step's writes after
//! those reads, so a quick warp could overwrite a cell that a slow one had yet to read. A loop that
//! uses shared memory again needs two barriers a turn, or two tiles that take turns.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The cells in a ring, and so the threads in a block.
const RING: usize = 64;

/// Lets the heat in each ring spread for so many `steps`.
///
/// # Safety
/// Launch a block of `RING` threads for each ring. `output` must be as long as `input`.
#[kernel]
pub unsafe fn hunt_heat(input: &[u32], steps: u32, output: *mut u32) {
    #[address_space(shared)]
    static mut CELLS: [MaybeUninit<u32>; RING] = [MaybeUninit::uninit(); RING];

    let thread = thread::thread_idx_x() as usize;
    let i = thread::index_1d() as usize;
    // The slots of this cell's neighbours. The last cell is beside the first.
    let left_slot = (thread + RING - 1) % RING;
    let right_slot = (thread + 1) % RING;

    let mut heat = input[i];
    for _ in 0..steps {
        unsafe { CELLS[thread] = MaybeUninit::new(heat) };
        thread::sync_threads();
        let left = unsafe { CELLS[left_slot].assume_init() };
        let right = unsafe { CELLS[right_slot].assume_init() };
        heat = (left + heat + right) / 3;
        thread::sync_threads(); // all have read
    }
    unsafe { *output.add(i) = heat };
}
