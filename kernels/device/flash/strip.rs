//! The online softmax on a tensor core's fragments.
//!
//! A warp's *strip* is 16 queries. Four lanes share two of its rows, 8 apart: `[0]` and `[1]` of each
//! fragment are in the upper row, and `[2]` and `[3]` in the lower.

#![allow(dead_code)]

use super::fragments::group_and_pair;
use super::groups::across_group;
use super::heads::Heads;
use super::quad::Quad;
use super::running::one_over;
use core::f32::consts::LOG2_E;
use cuda_std::GpuFloat;
use kernel_support::exp2;
use kernel_support::half::{Half, Pair};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// So many lanes share a row.
const SHARERS: u32 = 4;

// ANCHOR: mask
/// Hides each key from the queries that may not see it. The scores start at that query and that key.
#[inline(always)]
pub fn mask<const ACROSS: usize>(
    scores: &mut [[f32; 4]; ACROSS],
    heads: Heads,
    first_query: u32,
    first_key: u32,
) {
    let (group, pair) = group_and_pair();
    for half in 0..2 {
        let query = first_query + (group + 8 * half) as u32;
        // How many of the row's scores are visible, counting from this lane's first.
        let visible = heads.visible(query) as i32 - (first_key + pair as u32) as i32;
        for j in 0..ACROSS {
            for side in 0..2 {
                if (8 * j + side) as i32 >= visible {
                    scores[j][2 * half + side] = f32::NEG_INFINITY;
                }
            }
        }
    }
}
// ANCHOR_END: mask

// ANCHOR: strip
/// What a lane knows of its two rows' scores so far.
#[derive(Clone, Copy)]
pub struct Strip {
    /// The greatest of the whole row, before it is scaled.
    greatest: [f32; 2],
    /// The sum of this lane's own weights. The sharers add theirs up only at the end.
    total: [f32; 2],
}
// ANCHOR_END: strip

impl Strip {
    /// Before any score.
    pub const START: Self = Self { greatest: [f32::MIN; 2], total: [0.0; 2] };

    // ANCHOR: weigh
    /// Turns a tile's scores into weights, and returns each row's correction.
    ///
    /// # Safety
    /// All 32 lanes must make this call together.
    #[inline(always)]
    pub unsafe fn weigh<const ACROSS: usize>(
        &mut self,
        scores: &mut [[f32; 4]; ACROSS],
        heads: Heads,
    ) -> [f32; 2] {
        // The hardware has only powers of 2, and eˣ is 2 to the power of x·log₂e.
        let scale = heads.scale * LOG2_E;
        let mut corrections = [0.0; 2];
        for half in 0..2 {
            let mut own_greatest = self.greatest[half];
            for j in 0..ACROSS {
                own_greatest = own_greatest.max(scores[j][2 * half]).max(scores[j][2 * half + 1]);
            }
            let greatest = unsafe { across_group(own_greatest, SHARERS, f32::max) };
            corrections[half] = exp2((self.greatest[half] - greatest) * scale);
            self.greatest[half] = greatest;
        }
        for half in 0..2 {
            // One FMA both scales a score and takes away the greatest.
            let offset = -self.greatest[half] * scale;
            self.total[half] *= corrections[half];
            for j in 0..ACROSS {
                for i in [2 * half, 2 * half + 1] {
                    scores[j][i] = exp2(GpuFloat::mul_add(scores[j][i], scale, offset));
                    self.total[half] += scores[j][i];
                }
            }
        }
        corrections
    }
    // ANCHOR_END: weigh

    // ANCHOR: store
    /// Divides the strip's accumulators by their rows' totals, and writes them as `T`.
    ///
    /// # Safety
    /// All 32 lanes must make this call together. `output` must be as `heads` says, from a multiple of
    /// 16 bytes, and no other warp may have these queries.
    #[inline(always)]
    pub unsafe fn store<T: Half, const ACROSS: usize>(
        &self,
        accumulators: &[[f32; 4]; ACROSS],
        output: *mut T,
        heads: Heads,
        (head, first_query): (u32, u32),
    ) {
        let (group, pair) = group_and_pair();
        let sharer = pair / 2;
        for half in 0..2 {
            let share = one_over(unsafe { across_group(self.total[half], SHARERS, |a, b| a + b) });
            let query = first_query + (group + 8 * half) as u32;
            let row = output.wrapping_add(heads.query_start(head, query));
            for first in (0..ACROSS).step_by(4) {
                let mut words = [0; 4];
                for j in 0..4 {
                    let fragment = accumulators[first + j];
                    let both = [fragment[2 * half] * share, fragment[2 * half + 1] * share];
                    words[j] = Pair::<T>::from_f32(both).to_bits();
                }
                // A lane has 4 bytes of each of four fragments. Trade them for all 16 bytes of one.
                let whole = unsafe { transposed(words, sharer) };
                if query < heads.queries {
                    unsafe { *row.add(8 * (first + sharer)).cast() = Quad(whole) };
                }
            }
        }
    }
    // ANCHOR_END: store
}

/// The four lanes that share a row each bring four words, and lane `i` gets everyone's word `i`.
///
/// # Safety
/// All 32 lanes must make this call together.
#[inline(always)]
unsafe fn transposed(mut words: [u32; 4], sharer: usize) -> [u32; 4] {
    for (distance, lower) in [(1, 0), (1, 2), (2, 0), (2, 1)] {
        let upper = lower + distance;
        // Of two partners, the first gives its upper word, and the second its lower.
        let is_first = sharer & distance == 0;
        let given = if is_first { words[upper] } else { words[lower] };
        let taken = unsafe { shuffle_xor(ALL_LANES, given, distance as u32) };
        (words[lower], words[upper]) =
            if is_first { (words[lower], taken) } else { (taken, words[upper]) };
    }
    words
}

// ANCHOR: correct
/// Multiplies each row of the accumulators by its correction.
#[inline(always)]
pub fn correct<const ACROSS: usize>(accumulators: &mut [[f32; 4]; ACROSS], corrections: [f32; 2]) {
    for j in 0..ACROSS {
        for i in 0..4 {
            accumulators[j][i] *= corrections[i / 2];
        }
    }
}
// ANCHOR_END: correct

// ANCHOR: as_input
/// Rounds a fragment of weights to `T`. Each lane already has just the numbers that the next product
/// wants from it, so nothing moves between lanes.
#[inline(always)]
pub fn as_input<T: Half>(weights: [f32; 4]) -> [u32; 2] {
    let upper = Pair::<T>::from_f32([weights[0], weights[1]]);
    let lower = Pair::<T>::from_f32([weights[2], weights[3]]);
    [upper.to_bits(), lower.to_bits()]
}

/// The same for two fragments side by side, which make 16 keys.
#[inline(always)]
pub fn as_wide_input<T: Half>(left: [f32; 4], right: [f32; 4]) -> [u32; 4] {
    let (left, right) = (as_input::<T>(left), as_input::<T>(right));
    [left[0], left[1], right[0], right[1]]
}
// ANCHOR_END: as_input
