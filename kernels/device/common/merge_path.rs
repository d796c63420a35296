//! The merge path of a sparse matrix: a step for each entry, and one more to finish each row.

#![allow(dead_code)]

/// The steps that a warp of the tuned product takes.
pub const WARP_SHARE: usize = 256;
/// The warps in a block of the tuned product.
pub const WARPS: usize = 4;

// ANCHOR: rows_finished
/// How many rows are finished after so many `steps`. The other steps each took an entry.
#[inline(always)]
pub fn rows_finished(offsets: &[u32], steps: usize) -> usize {
    // The answer is somewhere from `low` to `high`. Halve that range until they meet.
    let mut low = 0;
    let mut high = offsets.len() - 1;
    while low < high {
        let rows = (low + high).div_ceil(2);
        // Finishing that many rows takes a step for each of them, and for each of their entries.
        let steps_needed = rows + offsets[rows] as usize;
        if steps_needed <= steps {
            low = rows;
        } else {
            high = rows - 1;
        }
    }
    low
}
// ANCHOR_END: rows_finished
