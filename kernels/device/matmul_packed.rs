//! The `f32` product for large matrices, of which A has been transposed beforehand.
//!
//! Both matrices then lie as their tiles do, so asynchronous copies can bring the tiles in as they
//! are. Each element of C is added up in the same order as in the other tiled kernels.

#[path = "matmul/mod.rs"]
mod matmul;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::tensor::{commit_copies, copy_async, shared_address, wait_for_copies};
use matmul::accumulators::{Accumulators, Fragments};
use matmul::quad::Quad;
use matmul::tiling::{Large, Tiling, pitch};

kernel_support::requires!(sm_80);

/// The stages in the ring.
const STAGES: usize = 3;
/// A's tile is at the start of a stage, and B's is so many numbers further on.
const B_OFFSET: usize = Large::DEPTH * pitch(Large::ROWS);

/// One thread's part in copying the tiles of a matrix that has a row for each depth.
struct Copier {
    /// Its first quad of the next tile.
    source: *const f32,
    /// The numbers from one row of the matrix to the next.
    row_len: usize,
    /// The depth and the position of that quad in the tile.
    depth: usize,
    position: usize,
    /// How many positions a tile has.
    positions: usize,
}

impl Copier {
    /// For tiles that take so many `positions` from `first` on, and start `early` rows before row 0.
    #[inline(always)]
    fn new(
        matrix: *const f32,
        (first, positions): (usize, usize),
        len: usize,
        early: usize,
    ) -> Self {
        let thread = thread::thread_idx_x() as usize;
        let depth = thread / (positions / 4);
        let position = thread % (positions / 4) * 4;
        // Past the edge, repeat the last quad. What is made from it is never stored.
        let row_len = len.next_multiple_of(4);
        let column = (first + position).min(row_len - 4);
        let source = matrix.wrapping_add(depth * row_len + column).wrapping_sub(early * row_len);
        Self { source, row_len, depth, position, positions }
    }

    /// Starts to copy the next tile to the shared address `tile`. Before `first_depth` it is zeros.
    ///
    /// # Safety
    /// The matrix must have the rest of that tile, and no thread may still be reading `tile`.
    #[inline(always)]
    unsafe fn start(&mut self, tile: u32, first_depth: usize) {
        let rows_per_turn = Large::THREADS / (self.positions / 4);
        for turn in 0..Large::DEPTH / rows_per_turn {
            let depth = self.depth + turn * rows_per_turn;
            let place = depth * pitch(self.positions) + self.position;
            unsafe { copy_async(tile + 4 * place as u32, self.source, depth >= first_depth) };
            self.source = self.source.wrapping_add(rows_per_turn * self.row_len);
        }
    }
}

/// The stage that follows `stage` in the ring. A stage is known by how many numbers in it starts.
#[inline(always)]
fn after(stage: u32) -> u32 {
    let is_last = stage == ((STAGES - 1) * Large::STAGE) as u32;
    if is_last { 0 } else { stage + Large::STAGE as u32 }
}

/// Makes this block's tile of C, and stores it `WIDTH` numbers at a time.
///
/// # Safety
/// As for [`narrow`] if `WIDTH` is 1, and as for [`wide`] if it is 4.
#[inline(always)]
unsafe fn product<const WIDTH: usize>(
    a: *const f32,
    b: *const f32,
    c: *mut f32,
    [m, n, k]: [usize; 3],
) {
    #[address_space(shared)]
    static mut RING: MaybeUninit<[Quad<f32>; STAGES * Large::STAGE / 4]> = MaybeUninit::uninit();

    let (top, left) = matmul::corner::<Large>(m, n);
    let steps = k.div_ceil(Large::DEPTH) as u32;
    // The first tile starts before k = 0, so that no later one is cut short.
    let early = k.next_multiple_of(Large::DEPTH) - k;
    let mut a_copier = Copier::new(a, (top, Large::ROWS), m, early);
    let mut b_copier = Copier::new(b, (left, Large::COLUMNS), n, early);

    let ring = (&raw mut RING).cast::<f32>();
    let ring_address = shared_address(ring);
    let read = |stage: u32, depth: usize| unsafe {
        let a_tile = ring.add(stage as usize);
        Fragments::read::<Large>(a_tile, a_tile.add(B_OFFSET), depth)
    };
    let mut start_copies = |step: u32, stage: u32, first_depth: usize| {
        if step < steps {
            let a_tile = ring_address + 4 * stage;
            unsafe { a_copier.start(a_tile, first_depth) };
            unsafe { b_copier.start(a_tile + 4 * B_OFFSET as u32, first_depth) };
        }
        commit_copies();
    };

    // Get ahead: fill every stage, and wait for the first.
    start_copies(0, 0, early);
    for step in 1..STAGES {
        start_copies(step as u32, (step * Large::STAGE) as u32, 0);
    }
    wait_for_copies::<{ STAGES - 1 }>();
    thread::sync_threads();

    let mut accumulators = Accumulators::<Large>::new();
    let mut stage = 0;
    let mut fragments = read(stage, 0);
    for step in 0..steps {
        // 1. Read each depth, and multiply the one before it.
        for depth in 1..Large::DEPTH {
            let previous = fragments;
            fragments = read(stage, depth);
            accumulators.add_outer_product(previous);
        }

        // 2. Once the next stage has come, and everyone has read this one, refill this one.
        wait_for_copies::<{ STAGES - 2 }>();
        thread::sync_threads();
        start_copies(step + STAGES as u32, stage, 0);

        // 3. Read the next step's first depth, if there is a next step, and multiply this step's last.
        let previous = fragments;
        if step + 1 < steps {
            stage = after(stage);
        }
        fragments = read(stage, 0);
        accumulators.add_outer_product(previous);
    }
    unsafe { accumulators.store::<WIDTH>(c, (top, left), (m, n)) };
}

/// C = A·B, storing one number at a time.
///
/// # Safety
/// Launch a block of `Large::THREADS` threads for each `Large` tile of C, along x. `a` must be k×m and
/// `b` k×n, each from a multiple of 16 bytes, with its rows padded to whole quads. `c` must be m×n, and
/// each of m, n and k from 1 to 2³⁰.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn narrow(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    unsafe { product::<1>(a, b, c, [m as usize, n as usize, k as usize]) }
}

/// C = A·B, storing four numbers at a time.
///
/// # Safety
/// As for `narrow`, and each row of `c` must start at a multiple of 16 bytes.
#[kernel]
#[launch_bounds(Large::THREADS as u32, Large::RESIDENT)]
pub unsafe fn wide(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    unsafe { product::<4>(a, b, c, [m as usize, n as usize, k as usize]) }
}
