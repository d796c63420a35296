//! Heat spreads round a ring of cells, with one block for each ring of 64. In one step, every cell
//! becomes the mean of itself and its two neighbours, rounded down.
//!
//! This kernel is right for one step, and usually right for more. Run the check, read what it finds,
//! and mend it.
//!
//! In a ring of four, `[9, 0, 0, 0]` would become `[3, 3, 0, 3]` after one step.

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

    // TODO: one line is missing, somewhere below.
    let mut heat = input[i];
    for _ in 0..steps {
        unsafe { CELLS[thread] = MaybeUninit::new(heat) };
        thread::sync_threads();
        let left = unsafe { CELLS[left_slot].assume_init() };
        let right = unsafe { CELLS[right_slot].assume_init() };
        heat = (left + heat + right) / 3;
    }
    unsafe { *output.add(i) = heat };
}
