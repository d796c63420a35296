//! A number that is among the `k` largest of all is among the `k` largest of its own block. So each
//! block can throw away the rest without asking any other. That leaves a list at least 8 times
//! shorter, and the same kernel does the same to that, until one block has it all. It is a
//! reduction, in which a partial result is `k` numbers and not one.
//!
//! Within a block, one warp makes the list a number at a time. Each lane holds 8 numbers in
//! registers, in order, so its best is always its first. Five shuffles find the best of those. The
//! lowest lane that holds that value gives it up, and the others keep theirs, so equal numbers are
//! each counted.
//!
//! Counting, for each number, how many in its block are greater is simpler, and passes. But it
//! makes 256 comparisons for every number, nearly all of which are about to be thrown away.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};
    use kernel_support::warp::{ALL_LANES, ballot, shuffle_xor};

    /// The threads in a warp, and here in a block.
    pub const LANES: usize = 32;
    /// How many numbers each lane holds.
    const EACH: usize = 8;
    /// How many numbers each block takes: 256.
    pub const NUMBERS_A_BLOCK: usize = LANES * EACH;
    /// Stands in for a number that is not there. It loses to any that is.
    const NOTHING: f32 = f32::NEG_INFINITY;

    /// Keeps the `k` largest of each block's numbers, largest first.
    ///
    /// # Safety
    /// Blocks must be one warp. `best` must have room for `k` numbers for each block.
    #[kernel]
    pub unsafe fn keep_best(numbers: &[f32], k: u32, best: *mut f32) {
        let lane = thread::thread_idx_x();
        let block = thread::block_idx_x() as usize;

        // Each new number sinks past those that are larger, so `mine` stays in order.
        let mut mine = [NOTHING; EACH];
        for turn in 0..EACH {
            let i = block * NUMBERS_A_BLOCK + turn * LANES + lane as usize;
            let mut sinking = if i < numbers.len() { numbers[i] } else { NOTHING };
            for slot in 0..EACH {
                let held = mine[slot];
                mine[slot] = held.max(sinking);
                sinking = held.min(sinking);
            }
        }

        // Lane 0 keeps the largest, lane 1 the next, and so on.
        let mut kept = NOTHING;
        for place in 0..k {
            // Every lane learns the largest of the 32 lanes' best.
            let mut largest = mine[0];
            for bit in [16, 8, 4, 2, 1] {
                let theirs = unsafe { shuffle_xor(ALL_LANES, largest, bit) };
                largest = largest.max(theirs);
            }

            // The lowest lane that holds it gives it up, and moves its other numbers forward.
            let holders = unsafe { ballot(ALL_LANES, mine[0] == largest) };
            let lowest_holder = holders.trailing_zeros();
            if lane == lowest_holder {
                for slot in 1..EACH {
                    mine[slot - 1] = mine[slot];
                }
                mine[EACH - 1] = NOTHING;
            }
            if lane == place {
                kept = largest;
            }
        }
        if lane < k {
            let at = block * k as usize + lane as usize;
            unsafe { *best.add(at) = kept };
        }
    }
}

use device::{LANES, NUMBERS_A_BLOCK};

/// The `k` largest of each block's share of `numbers`.
fn shorten(stream: &Stream, numbers: &Buffer<f32>, k: usize) -> Result<Buffer<f32>> {
    let blocks = numbers.len().div_ceil(NUMBERS_A_BLOCK);
    let mut best = stream.alloc(blocks * k)?;
    let config = LaunchConfig::new(blocks as u32, LANES as u32);
    // SAFETY: each block is one warp, and has room for its `k` numbers.
    unsafe { device::keep_best(stream, config, numbers, k as u32, &mut best)? };
    Ok(best)
}

/// Gives the `k` largest of `numbers`, largest first.
pub fn top_k(stream: &Stream, numbers: &Buffer<f32>, k: usize) -> Result<Buffer<f32>> {
    let mut best = shorten(stream, numbers, k)?;
    while best.len() > k {
        best = shorten(stream, &best, k)?;
    }
    Ok(best)
}
