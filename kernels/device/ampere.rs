//! Products on the tensor cores of an A100, an RTX 30 or anything later, from `bf16` to `f32`.
//!
//! A `bf16` travels as its bits.

#[path = "common/fragments.rs"]
mod fragments;
#[path = "common/grouped_order.rs"]
mod grouped_order;
#[path = "common/shapes.rs"]
mod shapes;

use cuda_std::{kernel, shared::dynamic_shared_mem, thread};
use fragments::{Operand, store, warp_tile};
use kernel_support::launch_bounds;
use kernel_support::tensor::{
    commit_copies, copy_async, load_matrices, mma_bf16, mma_bf16_k16, shared_address,
    wait_for_copies,
};
use shapes::{AMPERE_DEPTH, AMPERE_STAGES, AMPERE_THREADS, AMPERE_TILE};

kernel_support::requires!(sm_80);

/// A·B, or A·Bᵀ if `b_transposed` is 1, for any shape and alignment.
///
/// # Safety
/// Launch a warp for each 16×8 tile of `c`, along x. `a` must hold m×k numbers and `b` n×k, and `c`
/// must have room for m×n.
#[kernel]
pub unsafe fn any_shape(
    a: *const u16,
    b: *const u16,
    c: *mut f32,
    m: usize,
    n: usize,
    k: usize,
    b_transposed: u8,
) {
    let a = Operand { numbers: a, lines: m, k, is_along_k: true };
    let b = Operand { numbers: b, lines: n, k, is_along_k: b_transposed == 1 };
    unsafe { warp_tile(a, b, c, |a, b, c| mma_bf16(a, b, c)) }
}

// ANCHOR: whole
// ANCHOR: layout
/// The block's tile of C: 128×256.
const ROWS: usize = AMPERE_TILE.0;
const COLUMNS: usize = AMPERE_TILE.1;
/// How far along k a tile of A or of B reaches: 32.
const TILE_K: usize = AMPERE_DEPTH;
/// A *chunk* is 16 bytes, which is 8 numbers.
const CHUNK_BYTES: u32 = 16;
const CHUNK_K: usize = 8;
/// A row of a tile of A or of B is 4 chunks, or 64 bytes.
const CHUNKS: u32 = (TILE_K / CHUNK_K) as u32;
const ROW_BYTES: u32 = CHUNKS * CHUNK_BYTES;
/// A stage is a tile of A, and then one of B, which starts at byte 8,192 of its 24,576.
const B_START: u32 = ROWS as u32 * ROW_BYTES;
const STAGE_BYTES: u32 = (ROWS + COLUMNS) as u32 * ROW_BYTES;
/// The stages in the ring: 4.
const STAGES: u32 = AMPERE_STAGES as u32;

/// The shared address of the stage that holds the tiles for `step`.
#[inline(always)]
fn stage(ring: u32, step: u32) -> u32 {
    ring + step % STAGES * STAGE_BYTES
}
// ANCHOR_END: layout

// ANCHOR: swizzle
/// The byte at which a chunk lies in its tile. The order of the chunks changes down the rows, so the
/// same chunk of 8 rows is in 8 different sets of banks.
#[inline(always)]
fn swizzled(row: u32, chunk: u32) -> u32 {
    // Eight chunks cover all the banks once. Change the order each time that they come round.
    let flip = row * CHUNKS / 8 % CHUNKS;
    let place = chunk ^ flip;
    row * ROW_BYTES + place * CHUNK_BYTES
}
// ANCHOR_END: swizzle

// ANCHOR: copier
/// How many rows the block covers when each thread copies one chunk: 64.
const ROWS_AT_ONCE: usize = (AMPERE_THREADS / CHUNKS) as usize;
/// So each thread copies 2 chunks of a tile of A, and 4 of a tile of B.
const A_COPIES: usize = ROWS / ROWS_AT_ONCE;
const B_COPIES: usize = COLUMNS / ROWS_AT_ONCE;

/// One thread's part in copying a matrix's tiles: the same chunk of `COPIES` rows.
struct Copier<const COPIES: usize> {
    /// Where each of its next chunks lies in global memory.
    sources: [*const u16; COPIES],
    /// The byte in a tile to which the first of them goes.
    offset: u32,
    /// How much of k lies at or beyond those chunks.
    k_left: i32,
}
// ANCHOR_END: copier

impl<const COPIES: usize> Copier<COPIES> {
    // ANCHOR: new_copier
    /// Points at this thread's chunks of the first tile, which starts at `first_row` of `matrix`.
    #[inline(always)]
    fn new(matrix: *const u16, first_row: usize, rows: usize, k: usize) -> Self {
        let thread = thread::thread_idx_x();
        let row = thread / CHUNKS;
        let chunk = thread % CHUNKS;
        let mut sources = [matrix; COPIES];
        for copy in 0..COPIES {
            let wanted_row = first_row + row as usize + copy * ROWS_AT_ONCE;
            // Rows past the edge repeat the last: what is made from them is never stored.
            let source_row = wanted_row.min(rows - 1);
            sources[copy] = matrix.wrapping_add(source_row * k + CHUNK_K * chunk as usize);
        }
        let offset = swizzled(row, chunk);
        let k_left = k as i32 - CHUNK_K as i32 * chunk as i32;
        Self { sources, offset, k_left }
    }
    // ANCHOR_END: new_copier

    // ANCHOR: copy
    /// Starts to copy the next tile to the shared address `tile`. Past the end of k it is zeros.
    ///
    /// # Safety
    /// The matrix must be as `pipelined` asks, and no thread may still be reading that tile.
    #[inline(always)]
    unsafe fn start(&mut self, tile: u32) {
        for copy in 0..COPIES {
            let to = tile + self.offset + (copy * ROWS_AT_ONCE) as u32 * ROW_BYTES;
            unsafe { copy_async(to, self.sources[copy], self.k_left > 0) };
            // Move along k, ready for the next call.
            self.sources[copy] = self.sources[copy].wrapping_add(TILE_K);
        }
        self.k_left -= TILE_K as i32;
    }
    // ANCHOR_END: copy
}

// ANCHOR: start_and_wait
/// Starts to copy the next tiles of A and of B into a stage, as one group of copies.
///
/// # Safety
/// The matrices must be as `pipelined` asks, and no thread may still be reading that stage.
#[inline(always)]
unsafe fn start_copies(a: &mut Copier<A_COPIES>, b: &mut Copier<B_COPIES>, stage: u32) {
    unsafe { a.start(stage) };
    unsafe { b.start(stage + B_START) };
    commit_copies();
}

/// With three steps' tiles on their way, waits for the oldest.
#[inline(always)]
fn wait_for_oldest() {
    wait_for_copies::<{ AMPERE_STAGES - 2 }>(); // this thread's chunks of them
    thread::sync_threads(); // and everyone else's
}
// ANCHOR_END: start_and_wait

// ANCHOR: warp_shape
/// The side of a warp's tile of C, and how many of those lie side by side in the block's.
const WARP_SIDE: u32 = 64;
const WARPS_ACROSS: u32 = COLUMNS as u32 / WARP_SIDE;
/// The same tile, counted in fragments of 16×8: 4 by 8.
const DOWN: usize = WARP_SIDE as usize / 16;
const ACROSS: usize = WARP_SIDE as usize / 8;

/// A lane's part of the warp's 64 rows of A and 64 of B, for 16 of k.
struct Fragments {
    a: [[u32; 4]; DOWN],
    b: [[u32; 2]; ACROSS],
}
// ANCHOR_END: warp_shape

impl Fragments {
    // ANCHOR: load
    /// Reads the warp's fragments from a stage. `half` is 0 for the first 16 of k, and 1 for the rest.
    ///
    /// # Safety
    /// All 32 lanes must make this call together, and the stage's tiles must have arrived.
    #[inline(always)]
    unsafe fn load(stage: u32, warp_top: u32, warp_left: u32, half: u32) -> Self {
        let lane = thread::thread_idx_x() % 32;
        // Each `load_matrices` takes 16 rows by 2 chunks. For A, the lanes go down all 16 rows,
        let a_row = warp_top + lane % 16;
        let a_chunk = 2 * half + lane / 16;
        let a_address = stage + swizzled(a_row, a_chunk);
        // but for B they take both chunks of 8 rows before they go on to the next 8.
        let b_row = warp_left + lane / 16 * 8 + lane % 8;
        let b_chunk = 2 * half + lane / 8 % 2;
        let b_address = stage + B_START + swizzled(b_row, b_chunk);

        let mut a = [[0; 4]; DOWN];
        for i in 0..DOWN {
            a[i] = unsafe { load_matrices(a_address + 16 * i as u32 * ROW_BYTES) };
        }
        let mut b = [[0; 2]; ACROSS];
        for i in 0..ACROSS / 2 {
            // Sixteen rows of B make two fragments.
            let both = unsafe { load_matrices(b_address + 16 * i as u32 * ROW_BYTES) };
            b[2 * i] = [both[0], both[1]];
            b[2 * i + 1] = [both[2], both[3]];
        }
        Self { a, b }
    }
    // ANCHOR_END: load

    // ANCHOR: multiply
    /// Multiplies every fragment of A by every fragment of B, and adds to the accumulators.
    ///
    /// # Safety
    /// All 32 lanes must make this call together.
    #[inline(always)]
    unsafe fn multiply_into(&self, accumulators: &mut [[[f32; 4]; ACROSS]; DOWN]) {
        for i in 0..DOWN {
            for j in 0..ACROSS {
                let so_far = accumulators[i][j];
                accumulators[i][j] = unsafe { mma_bf16_k16(self.a[i], self.b[j], so_far) };
            }
        }
    }
    // ANCHOR_END: multiply
}

// ANCHOR: kernel
/// In the grouped order, blocks go down so many rows of tiles before they move across.
const GROUP_ROWS: u32 = 16;

/// A·Bᵀ. A block makes a 128×256 tile of C, and each of its 8 warps 64×64 of that.
///
/// # Safety
/// Launch a block of `AMPERE_THREADS` threads and `AMPERE_SHARED` bytes for each tile of `c`, along
/// x. `a` must hold m×k numbers and `b` n×k, each from a multiple of 16 bytes, and `c` must have
/// room for m×n. k must be a multiple of 8, and m, n and k from 1 to 2³⁰.
#[kernel]
#[launch_bounds(AMPERE_THREADS, 1)]
pub unsafe fn pipelined(a: *const u16, b: *const u16, c: *mut f32, m: usize, n: usize, k: usize) {
    // ANCHOR: corners
    // Where the block's tile starts in C.
    let tiles = (m.div_ceil(ROWS), n.div_ceil(COLUMNS));
    let (tile_row, tile_column) = grouped_order::tile_at(thread::block_idx_x(), tiles, GROUP_ROWS);
    let top = tile_row * ROWS;
    let left = tile_column * COLUMNS;
    // Where the warp's tile starts in the block's.
    let warp = thread::thread_idx_x() / 32;
    let warp_top = warp / WARPS_ACROSS * WARP_SIDE;
    let warp_left = warp % WARPS_ACROSS * WARP_SIDE;

    let mut a_copier = Copier::<A_COPIES>::new(a, top, m, k);
    let mut b_copier = Copier::<B_COPIES>::new(b, left, n, k);
    let ring = shared_address(dynamic_shared_mem::<u8>());
    let mut accumulators = [[[0.0; 4]; ACROSS]; DOWN];
    // ANCHOR_END: corners

    unsafe {
        // ANCHOR: get_ahead
        // Get ahead: start the copies for steps 0, 1 and 2, and wait for step 0's.
        for step in 0..STAGES - 1 {
            start_copies(&mut a_copier, &mut b_copier, stage(ring, step));
        }
        wait_for_oldest();
        let mut first_half = Fragments::load(stage(ring, 0), warp_top, warp_left, 0);
        // ANCHOR_END: get_ahead

        // ANCHOR: pipeline
        let steps = k.div_ceil(TILE_K) as u32;
        for step in 0..steps {
            // Refill the stage that every warp had finished reading at the last barrier.
            start_copies(&mut a_copier, &mut b_copier, stage(ring, step + STAGES - 1));

            // Ask for the second half's fragments, and multiply the first half's while they come.
            let second_half = Fragments::load(stage(ring, step), warp_top, warp_left, 1);
            first_half.multiply_into(&mut accumulators);

            // Do the same again, where the fragments to ask for are the next step's.
            wait_for_oldest();
            first_half = Fragments::load(stage(ring, step + 1), warp_top, warp_left, 0);
            second_half.multiply_into(&mut accumulators);
        }
        // The last three groups of copies are only zeros, but let them finish.
        wait_for_copies::<0>();
        store(&accumulators, c, top + warp_top as usize, left + warp_left as usize, m, n);
        // ANCHOR_END: pipeline
    }
}
// ANCHOR_END: kernel
// ANCHOR_END: whole

// `swizzled` and the two halves of a step are written for rows of four chunks.
const _: () = assert!(CHUNKS == 4);
