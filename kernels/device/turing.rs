//! Products on the tensor cores of a T4 or anything later: C = A·Bᵀ, from `f16` to `f32`.
//!
//! A is m×k, B is n×k and C is m×n. An `f16` travels as its bits.

#[path = "common/fragments.rs"]
mod fragments;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use fragments::{Operand, store, warp_tile};
use kernel_support::launch_bounds;
use kernel_support::tensor::{load_matrices, mma_f16, shared_address};
use quad::Quad;
use shapes::{TURING_THREADS, TURING_TILE};

// ANCHOR: one_warp
kernel_support::requires!(sm_75);

/// A warp makes each 16×8 tile of C, straight from global memory.
///
/// # Safety
/// Launch a warp for each 16×8 tile of `c`, along x. `a` must hold m×k numbers and `b` n×k, and `c`
/// must have room for m×n.
#[kernel]
pub unsafe fn one_warp(a: *const u16, b: *const u16, c: *mut f32, m: usize, n: usize, k: usize) {
    let a = Operand { numbers: a, lines: m, k, is_along_k: true };
    let b = Operand { numbers: b, lines: n, k, is_along_k: true };
    unsafe { warp_tile(a, b, c, |a, b, c| mma_f16(a, b, c)) }
}
// ANCHOR_END: one_warp

// ANCHOR: whole
// ANCHOR: tile
/// The side of the block's tile of C, 128. Its tiles of A and of B have as many rows.
const SIDE: usize = TURING_TILE.0;
/// The numbers in a *chunk* of 16 bytes, which is also how far along k one `mma` reaches.
const CHUNK_K: usize = 8;
/// The chunks in each row of a tile of A or of B.
const CHUNKS: usize = 4;
/// How far along k such a tile reaches: 32.
const TILE_K: usize = CHUNKS * CHUNK_K;

/// A tile of A or of B, in shared memory. With a spare chunk in each row, any 8 rows that follow
/// each other start in different banks.
type Tile = [[Quad<u32>; CHUNKS + 1]; SIDE];
// ANCHOR_END: tile

// ANCHOR: fill
/// The block's threads, 256, and the chunks of a tile that each copies, 2.
const THREADS: usize = TURING_THREADS as usize;
const COPIES: usize = SIDE * CHUNKS / THREADS;

/// Copies this thread's chunks of the tile that starts at `first_row` and `first_k` in `matrix`.
/// Past an edge they are zeros.
///
/// # Safety
/// `matrix` must hold `rows * k` numbers and start at a multiple of 16 bytes, and k must be a
/// multiple of 8. No thread may read `tile` between the barriers before and after this call.
#[inline(always)]
unsafe fn fill(
    tile: *mut Tile,
    matrix: *const u16,
    first_row: usize,
    first_k: usize,
    rows: usize,
    k: usize,
) {
    let thread = thread::thread_idx_x() as usize;
    // Ask for both chunks before storing either, so that the two waits overlap.
    let mut fetched = [Quad([0; 4]); COPIES];
    for copy in 0..COPIES {
        let place = thread + copy * THREADS;
        let row = first_row + place / CHUNKS;
        let at_k = first_k + place % CHUNKS * CHUNK_K;
        if row >= rows || at_k >= k {
            continue;
        }
        fetched[copy] = unsafe { *matrix.add(row * k + at_k).cast::<Quad<u32>>() };
    }
    for copy in 0..COPIES {
        let place = thread + copy * THREADS;
        unsafe { (*tile)[place / CHUNKS][place % CHUNKS] = fetched[copy] };
    }
}
// ANCHOR_END: fill

// ANCHOR: load
/// Reads one chunk from each of the 32 rows that start at `first_row`. Register `i` of the result
/// holds this lane's two numbers from the eight rows that start at `first_row + 8 * i`.
///
/// # Safety
/// All 32 lanes must make this call together, after the barrier that follows `fill`.
#[inline(always)]
unsafe fn load_32_rows(tile: *const Tile, first_row: usize, chunk: usize) -> [u32; 4] {
    let lane = thread::thread_idx_x() as usize % 32;
    // Each lane names one row's chunk.
    let address = shared_address(unsafe { &raw const (*tile)[first_row + lane][chunk] });
    unsafe { load_matrices(address) }
}
// ANCHOR_END: load

// ANCHOR: warp_shape
/// A warp's tile of C, and how many of those lie side by side in the block's.
const WARP_ROWS: usize = 64;
const WARP_COLUMNS: usize = 32;
const WARPS_ACROSS: usize = SIDE / WARP_COLUMNS;
/// The same tile, counted in fragments of 16×8: 4 by 4.
const DOWN: usize = WARP_ROWS / 16;
const ACROSS: usize = WARP_COLUMNS / 8;
// ANCHOR_END: warp_shape

// ANCHOR: shared
/// A block makes a 128×128 tile of C through shared memory, and each of its 8 warps 64×32 of that.
///
/// # Safety
/// Launch a block of `TURING_THREADS` threads for each tile of `c`, with x along a row. `a` must
/// hold m×k numbers and `b` n×k, each from a multiple of 16 bytes, and `c` must have room for m×n.
/// k must be a multiple of 8.
#[kernel]
#[launch_bounds(TURING_THREADS, 2)]
pub unsafe fn shared(a: *const u16, b: *const u16, c: *mut f32, m: usize, n: usize, k: usize) {
    #[address_space(shared)]
    static mut TILES: [MaybeUninit<Tile>; 2] = [MaybeUninit::uninit(); 2];
    let a_tile = unsafe { &raw mut TILES[0] }.cast::<Tile>();
    let b_tile = unsafe { &raw mut TILES[1] }.cast::<Tile>();

    // ANCHOR: corners
    // Where the block's tile starts in C.
    let top = thread::block_idx_y() as usize * SIDE;
    let left = thread::block_idx_x() as usize * SIDE;
    // Where the warp's tile starts in the block's.
    let warp = thread::thread_idx_x() as usize / 32;
    let warp_top = warp / WARPS_ACROSS * WARP_ROWS;
    let warp_left = warp % WARPS_ACROSS * WARP_COLUMNS;
    // ANCHOR_END: corners

    // ANCHOR: loop
    let mut accumulators = [[[0.0; 4]; ACROSS]; DOWN];
    for first_k in (0..k).step_by(TILE_K) {
        unsafe { fill(a_tile, a, top, first_k, m, k) };
        unsafe { fill(b_tile, b, left, first_k, n, k) };
        // Nobody reads the tiles until everybody has filled them.
        thread::sync_threads();

        for chunk in 0..CHUNKS {
            // ANCHOR: multiply
            let upper = unsafe { load_32_rows(a_tile, warp_top, chunk) };
            let lower = unsafe { load_32_rows(a_tile, warp_top + 32, chunk) };
            let from_b = unsafe { load_32_rows(b_tile, warp_left, chunk) };
            // A fragment of A has 16 rows, and so takes two registers. One of B takes one.
            let from_a = [
                [upper[0], upper[1]],
                [upper[2], upper[3]],
                [lower[0], lower[1]],
                [lower[2], lower[3]],
            ];
            // Multiply every fragment of A by every fragment of B.
            for i in 0..DOWN {
                for j in 0..ACROSS {
                    let so_far = accumulators[i][j];
                    accumulators[i][j] = unsafe { mma_f16(from_a[i], [from_b[j]], so_far) };
                }
            }
            // ANCHOR_END: multiply
        }
        // Nobody refills the tiles until everybody has read them.
        thread::sync_threads();
    }
    unsafe { store(&accumulators, c, top + warp_top, left + warp_left, m, n) };
    // ANCHOR_END: loop
}
// ANCHOR_END: shared
// ANCHOR_END: whole
