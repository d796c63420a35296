//! Moving a tensor core's fragments to and from global memory.

#![allow(dead_code)]

use cuda_std::thread;

// ANCHOR: mma_shape
/// One `mma` makes so many rows of C,
pub const MMA_ROWS: usize = 16;
/// and so many columns.
pub const MMA_COLUMNS: usize = 8;
/// The smallest `mma` takes so many numbers along k.
pub const MMA_K: usize = 8;
// ANCHOR_END: mma_shape

// ANCHOR: group_and_pair
/// Which row of a fragment this lane holds, and the first of its two columns.
#[inline(always)]
pub fn group_and_pair() -> (usize, usize) {
    let lane = thread::thread_idx_x() as usize % 32;
    // Four lanes share a row, and each has two of its eight columns.
    let group = lane / 4;
    let pair = 2 * (lane % 4);
    (group, pair)
}
// ANCHOR_END: group_and_pair

// ANCHOR: operand
/// One input of a product, A or B, in global memory.
pub struct Operand {
    /// The bits of its 16-bit numbers.
    pub numbers: *const u16,
    /// How many runs of `k` numbers it has: m for A, and n for B.
    pub lines: usize,
    /// The length of each line.
    pub k: usize,
    /// Whether a line's numbers are neighbours in memory.
    pub is_along_k: bool,
}
// ANCHOR_END: operand

impl Operand {
    // ANCHOR: two
    /// The number at `at_k` along a line. Past an edge it is zero.
    ///
    /// # Safety
    /// `numbers` must point to `lines * k` numbers.
    #[inline(always)]
    unsafe fn one(&self, line: usize, at_k: usize) -> u16 {
        let i = if self.is_along_k { line * self.k + at_k } else { at_k * self.lines + line };
        let is_inside = line < self.lines && at_k < self.k;
        if is_inside { unsafe { *self.numbers.add(i) } } else { 0 }
    }

    /// That number and the next, packed in one register with the first in the low half.
    ///
    /// # Safety
    /// `numbers` must point to `lines * k` numbers.
    #[inline(always)]
    pub unsafe fn two(&self, line: usize, at_k: usize) -> u32 {
        let low = u32::from(unsafe { self.one(line, at_k) });
        let high = u32::from(unsafe { self.one(line, at_k + 1) });
        (high << 16) | low
    }
    // ANCHOR_END: two
}

// ANCHOR: warp_tile
/// Each warp of the grid makes one 16×8 tile of `c`, straight from global memory.
///
/// # Safety
/// Whole warps must make this call. `a` and `b` must fit their buffers and have the same `k`, and
/// `c` must have room for `a.lines * b.lines` numbers.
#[inline(always)]
pub unsafe fn warp_tile(
    a: Operand,
    b: Operand,
    c: *mut f32,
    mma: impl Fn([u32; 2], [u32; 1], [f32; 4]) -> [f32; 4],
) {
    // ANCHOR: which_tile
    // Number the grid's warps. Each takes the tile of C with its number, counting row by row.
    let warps_per_block = thread::block_dim_x() as usize / 32;
    let block = thread::block_idx_x() as usize;
    let warp = thread::thread_idx_x() as usize / 32;
    let tile = block * warps_per_block + warp;
    let tiles_across = b.lines.div_ceil(MMA_COLUMNS).max(1);
    let top = tile / tiles_across * MMA_ROWS;
    let left = tile % tiles_across * MMA_COLUMNS;
    // ANCHOR_END: which_tile

    // ANCHOR: walk
    let (group, pair) = group_and_pair();
    let mut accumulators = [0.0; 4];
    for first_k in (0..a.k).step_by(MMA_K) {
        let a_upper = unsafe { a.two(top + group, first_k + pair) };
        let a_lower = unsafe { a.two(top + (group + 8), first_k + pair) };
        let from_b = unsafe { b.two(left + group, first_k + pair) };
        accumulators = mma([a_upper, a_lower], [from_b], accumulators);
    }
    unsafe { store(&[[accumulators]], c, top, left, a.lines, b.lines) }
    // ANCHOR_END: walk
}
// ANCHOR_END: warp_tile

// ANCHOR: store
/// Two neighbours in a row of C. The alignment lets them move in one instruction.
#[repr(C, align(8))]
struct Pair([f32; 2]);

/// Writes a warp's tile of C, whose first element is at row `top` and column `left`. The tile is
/// `DOWN` by `ACROSS` fragments of 16×8. Whatever lies outside C is left out.
///
/// # Safety
/// `c` must have room for `m * n` numbers, and no other warp may touch this tile.
#[inline(always)]
pub unsafe fn store<const DOWN: usize, const ACROSS: usize>(
    accumulators: &[[[f32; 4]; ACROSS]; DOWN],
    c: *mut f32,
    top: usize,
    left: usize,
    m: usize,
    n: usize,
) {
    // Where this lane's first accumulator belongs. It may be outside C, so `add` will not do.
    let (group, pair) = group_and_pair();
    let row = top + group;
    let column = left + pair;
    let first = c.wrapping_add(row * n + column);

    // The usual case: the whole tile is inside C, so write aligned pairs with no guards.
    let is_aligned = n.is_multiple_of(2) && c.addr().is_multiple_of(8);
    if is_aligned && top + MMA_ROWS * DOWN <= m && left + MMA_COLUMNS * ACROSS <= n {
        for i in 0..DOWN {
            for half in 0..2 {
                for j in 0..ACROSS {
                    let down = MMA_ROWS * i + 8 * half;
                    let across = MMA_COLUMNS * j;
                    let fragment = &accumulators[i][j];
                    let both = Pair([fragment[2 * half], fragment[2 * half + 1]]);
                    unsafe { *first.add(down * n + across).cast() = both };
                }
            }
        }
        return;
    }

    // Otherwise write the same numbers one at a time, each with a guard.
    for i in 0..DOWN {
        for half in 0..2 {
            for j in 0..ACROSS {
                for side in 0..2 {
                    let down = MMA_ROWS * i + 8 * half;
                    let across = MMA_COLUMNS * j + side;
                    let value = accumulators[i][j][2 * half + side];
                    if row + down < m && column + across < n {
                        unsafe { *first.add(down * n + across) = value };
                    }
                }
            }
        }
    }
}
// ANCHOR_END: store
