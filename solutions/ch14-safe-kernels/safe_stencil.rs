//! `fill` shares the tile's 260 cells among the 256 threads, so the halo needs no code of its own.
//! What it gives back cannot be read until `sync` has made it ready, so a forgotten barrier no
//! longer compiles.
//!
//! One rule is still yours to keep: spare threads must help to fill the tile and attend the barrier,
//! so the kernel asks for its slot only afterwards. If they left early, `sync` would panic.

#![forbid(unsafe_code)]

use cuda_std::{kernel, thread};
use kernel_support::safe::{Block, PerThread, Tile};

/// The threads in a block.
const BLOCK: usize = 256;
/// The numbers that a block needs beyond its own: two at each end.
const HALO: usize = 4;
/// The numbers in each sum.
const WINDOW: usize = 5;

/// The number two places before `input[i]`. Beyond either end it is 0.
fn two_before(input: &[u32], i: usize) -> u32 {
    // Below 0 this wraps round to a huge number, so one test deals with both ends.
    let at = i.wrapping_sub(2);
    if at < input.len() { input[at] } else { 0 }
}

/// Writes the sum of each number and the two on either side.
#[kernel(requires(input.len() == output.len()))]
pub fn safe_stencil(
    input: &[u32],
    output: PerThread<u32>,
    block: Block<BLOCK>,
    tile: Tile<u32, 1, { BLOCK + HALO }>,
) {
    // Cell 0 is for the number two before the block's first.
    let first = thread::block_idx_x() as usize * BLOCK;
    let filled = block.fill(tile, |_, column| two_before(input, first + column));
    let ready = block.sync(filled);

    // A thread's window starts at the cell with its own number.
    if let Some(slot) = output.slot() {
        let mut sum = 0;
        for step in 0..WINDOW {
            sum += ready[0][block.x() + step];
        }
        slot.set(sum);
    }
}
