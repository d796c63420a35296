//! Exclusive scans, in several launches: each output is the sum of the inputs before it.
//! Sums wrap round at 2³².

#[path = "common/together.rs"]
mod together;

use cuda_std::{kernel, thread};
use together::block_scan;

// ANCHOR: scan_blocks
/// Each block scans its own piece as if it were the first, and writes down the piece's total.
///
/// # Safety
/// Launch blocks of whole warps, along x. `output` must be as long as `input`, and `totals` must
/// have room for one number a block.
#[kernel]
pub unsafe fn scan_blocks(input: &[u32], output: *mut u32, totals: *mut u32) {
    let i = thread::index_1d() as usize;
    // A spare thread brings a zero, for every thread must call `block_scan`.
    let value = if i < input.len() { input[i] } else { 0 };
    let (before, total) = unsafe { block_scan(value) };
    if i < input.len() {
        unsafe { *output.add(i) = before };
    }
    if thread::thread_idx_x() == 0 {
        let block = thread::block_idx_x() as usize;
        unsafe { *totals.add(block) = total };
    }
}
// ANCHOR_END: scan_blocks

// ANCHOR: one_block
/// One block walks along the whole list, carrying the total so far.
///
/// # Safety
/// Launch one block of whole warps. `output` must be as long as `input`.
#[kernel]
pub unsafe fn scan_in_one_block(input: &[u32], output: *mut u32) {
    // Where this turn's piece starts, and the sum of all the numbers before it.
    let mut first = 0;
    let mut carried = 0u32;
    while first < input.len() {
        let i = first + thread::thread_idx_x() as usize;
        let value = if i < input.len() { input[i] } else { 0 };
        let (before, total) = unsafe { block_scan(value) };
        if i < input.len() {
            unsafe { *output.add(i) = carried.wrapping_add(before) };
        }
        carried = carried.wrapping_add(total);
        first += thread::block_dim_x() as usize;
        // The next `block_scan` writes to the shared memory that this one has been reading.
        thread::sync_threads();
    }
}
// ANCHOR_END: one_block

// ANCHOR: add_offsets
/// Adds `offsets[block]` to each number in that block's piece.
///
/// # Safety
/// Launch as for `scan_blocks`. `numbers` must hold `len` numbers, and `offsets` one a block.
#[kernel]
pub unsafe fn add_offsets(offsets: &[u32], numbers: *mut u32, len: usize) {
    let i = thread::index_1d() as usize;
    if i < len {
        let block = thread::block_idx_x() as usize;
        let offset = offsets[block];
        let within_piece = unsafe { *numbers.add(i) };
        unsafe { *numbers.add(i) = within_piece.wrapping_add(offset) };
    }
}
// ANCHOR_END: add_offsets
