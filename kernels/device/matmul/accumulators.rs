//! One thread's tile of C, in registers.
//!
//! A warp's lanes lie 4 down and 8 across. A thread's rows come in fours, and the next lane's four
//! follow its own; likewise its columns. So a warp reads neighbouring quads of the tiles of A and B.

use super::quad::Quad;
use super::tiling::{Tiling, pitch};
use core::marker::PhantomData;
use cuda_std::{GpuFloat, thread};

/// The most rows or columns that any tiling gives a thread. The compiler drops unused ones.
const MOST: usize = 8;

// ANCHOR: place
// ANCHOR: lanes
/// The 32 lanes of a warp lie in a rectangle, 4 down and 8 across.
const LANES_DOWN: usize = 4;
const LANES_ACROSS: usize = 8;
const WARP: usize = LANES_DOWN * LANES_ACROSS;
// ANCHOR_END: lanes

/// The row and column, in the block's tile of C, of this thread's accumulator `[i][j]`.
#[inline(always)]
fn place<T: Tiling>(i: usize, j: usize) -> (usize, usize) {
    // ANCHOR: place_warp
    let thread = thread::thread_idx_x() as usize;
    let warp = thread / WARP;
    let lane = thread % WARP;

    // Where this warp's tile of C starts, in the block's.
    let warp_rows = LANES_DOWN * T::THREAD_ROWS;
    let warp_columns = LANES_ACROSS * T::THREAD_COLUMNS;
    let warps_across = T::COLUMNS / warp_columns;
    let warp_top = warp / warps_across * warp_rows;
    let warp_left = warp % warps_across * warp_columns;
    // ANCHOR_END: place_warp

    // ANCHOR: place_lane
    // Where this lane lies in the rectangle. Each four lanes stand in a 2×2 square, so that they
    // want only two quads of A and two of B, which shared memory serves fastest.
    let pair = lane / 2;
    let lane_down = pair / LANES_ACROSS * 2 + lane % 2;
    let lane_across = pair % LANES_ACROSS;
    // This thread's first row and column.
    let y = warp_top + 4 * lane_down;
    let x = warp_left + 4 * lane_across;
    // ANCHOR_END: place_lane

    // ANCHOR: place_accumulator
    // Its second four rows come after every lane's first four, and likewise its columns.
    let row = y + i / 4 * (4 * LANES_DOWN) + i % 4;
    let column = x + j / 4 * (4 * LANES_ACROSS) + j % 4;
    (row, column)
    // ANCHOR_END: place_accumulator
}
// ANCHOR_END: place

// ANCHOR: quad_at
/// The four numbers of a tile from `index` on, in one load.
///
/// # Safety
/// They must have been written, and start at a multiple of 16 bytes.
#[inline(always)]
unsafe fn quad_at(tile: *const f32, index: usize) -> [f32; 4] {
    let Quad(four) = unsafe { *tile.add(index).cast::<Quad<f32>>() };
    four
}
// ANCHOR_END: quad_at

// ANCHOR: fragments
/// A thread's numbers of A and of B, at one depth.
pub struct Fragments {
    from_a: [f32; MOST],
    from_b: [f32; MOST],
}

impl Fragments {
    /// Reads them from shared memory, a quad at a time.
    ///
    /// # Safety
    /// Both tiles must be full, and start at multiples of 16 bytes. `depth` must be below `T::DEPTH`.
    #[inline(always)]
    pub unsafe fn read<T: Tiling>(a_tile: *const f32, b_tile: *const f32, depth: usize) -> Self {
        let mut from_a = [0.0; MOST];
        for quad in 0..T::THREAD_ROWS / 4 {
            let (row, _) = place::<T>(4 * quad, 0);
            let four = unsafe { quad_at(a_tile, depth * pitch(T::ROWS) + row) };
            for i in 0..4 {
                from_a[4 * quad + i] = four[i];
            }
        }
        let mut from_b = [0.0; MOST];
        for quad in 0..T::THREAD_COLUMNS / 4 {
            let (_, column) = place::<T>(0, 4 * quad);
            let four = unsafe { quad_at(b_tile, depth * pitch(T::COLUMNS) + column) };
            for j in 0..4 {
                from_b[4 * quad + j] = four[j];
            }
        }
        Self { from_a, from_b }
    }
}
// ANCHOR_END: fragments

// ANCHOR: accumulators
/// A thread's tile of C.
pub struct Accumulators<T> {
    values: [[f32; MOST]; MOST],
    /// Takes no room. Rust wants every type parameter to appear in some field.
    tiling: PhantomData<T>,
}
// ANCHOR_END: accumulators

impl<T: Tiling> Accumulators<T> {
    /// All zeros.
    #[inline(always)]
    pub fn new() -> Self {
        Self { values: [[0.0; MOST]; MOST], tiling: PhantomData }
    }

    // ANCHOR: multiply
    /// Adds each number of A times each number of B.
    #[inline(always)]
    pub fn add_outer_product(&mut self, fragments: Fragments) {
        let Fragments { from_a, from_b } = fragments;
        for (j, b) in from_b[..T::THREAD_COLUMNS].iter().enumerate() {
            for count in 0..T::THREAD_ROWS {
                // Go down one column and up the next, so that any two multiply-adds in turn share
                // a number, which then need not be read again.
                let i = if j % 2 == 0 { count } else { T::THREAD_ROWS - 1 - count };
                self.values[i][j] = GpuFloat::mul_add(from_a[i], *b, self.values[i][j]);
            }
        }
    }
    // ANCHOR_END: multiply

    // ANCHOR: get
    /// Accumulator `[i][j]`, and its row and column in the block's tile of C.
    #[inline(always)]
    pub fn get(&self, i: usize, j: usize) -> (f32, (usize, usize)) {
        (self.values[i][j], place::<T>(i, j))
    }
    // ANCHOR_END: get

    // ANCHOR: store
    /// Stores those accumulators that lie inside C, `WIDTH` at a time.
    ///
    /// # Safety
    /// `c` must be m×n, and no other block may have the tile at `(top, left)`. If `WIDTH` is 4, each
    /// row of C must start at a multiple of 16 bytes.
    #[inline(always)]
    pub unsafe fn store<const WIDTH: usize>(
        &self,
        c: *mut f32,
        (top, left): (usize, usize),
        (m, n): (usize, usize),
    ) {
        for i in 0..T::THREAD_ROWS {
            for piece in 0..T::THREAD_COLUMNS / WIDTH {
                let (row, column) = place::<T>(i, WIDTH * piece);
                let target = c.wrapping_add((top + row) * n + left + column);
                if top + row >= m || left + column >= n {
                    continue;
                }
                if WIDTH == 4 {
                    // A quad needs four registers in a row. Adding zero moves the numbers there
                    // now, so until now the compiler may keep them wherever suits it best.
                    let mut four = [0.0; 4];
                    for j in 0..4 {
                        four[j] = self.values[i][4 * piece + j] + 0.0;
                    }
                    unsafe { *target.cast::<Quad<f32>>() = Quad(four) };
                } else {
                    unsafe { *target = self.values[i][piece] };
                }
            }
        }
    }
    // ANCHOR_END: store

    // ANCHOR: store_mirrored
    /// Stores the accumulators with rows and columns exchanged.
    ///
    /// # Safety
    /// `c` must be n×n, and the tile at `(top, left)` must lie below its diagonal. No other block may
    /// have that tile, or its mirror image.
    #[inline(always)]
    pub unsafe fn store_mirrored(&self, c: *mut f32, (top, left): (usize, usize), n: usize) {
        for i in 0..T::THREAD_ROWS {
            for j in 0..T::THREAD_COLUMNS {
                let (row, column) = place::<T>(i, j);
                if top + row < n {
                    unsafe { *c.add((left + column) * n + top + row) = self.values[i][j] };
                }
            }
        }
    }
    // ANCHOR_END: store_mirrored
}
