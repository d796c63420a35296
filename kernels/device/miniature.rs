//! Three rungs of `ladder.rs` with tiles small enough to trace by hand. Only the sizes differ.

#[path = "matmul/edges.rs"]
mod edges;

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};
use edges::{corner, or_zero};

/// A block shares a tile of A and a tile of B at a time, and each thread makes one element of C.
///
/// # Safety
/// Launch a block of 2×2 threads for each 2×2 tile of C, with x across and y down.
/// `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
pub unsafe fn tiled(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    /// The side of every tile, and of the block.
    const SIDE: usize = 2;
    type Tile = [[f32; SIDE]; SIDE];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<Tile>();
    let b_tile = (&raw mut B_TILE).cast::<Tile>();

    // This thread's place in the block's tiles, and its element of C.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;

    let mut accumulator = 0.0;
    for start in (0..k).step_by(SIDE) {
        // Load: each thread fills its own place in both tiles.
        let a_number = unsafe { or_zero(a, row, start + x, m, k) };
        let b_number = unsafe { or_zero(b, start + y, column, k, n) };
        unsafe {
            (*a_tile)[y][x] = a_number;
            (*b_tile)[y][x] = b_number;
        }
        thread::sync_threads(); // both tiles are full

        // Multiply: row y of A's tile by column x of B's.
        for depth in 0..SIDE {
            let from_a = unsafe { (*a_tile)[y][depth] };
            let from_b = unsafe { (*b_tile)[depth][x] };
            accumulator = GpuFloat::mul_add(from_a, from_b, accumulator);
        }
        thread::sync_threads(); // everyone has finished with them
    }

    // Store, if this thread has an element.
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = accumulator };
    }
}

/// As `tiled`, but each thread makes a strip of 2 elements, one above another.
///
/// # Safety
/// Launch a block of 8 threads along x for each 4×4 tile of C, with the grid's x across and
/// its y down. `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
pub unsafe fn strip(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    /// The side of the block's tile of C.
    const SIDE: usize = 4;
    /// How far along k the tiles of A and B reach.
    const DEPTH: usize = 2;
    /// How many elements a thread makes.
    const STRIP: usize = 2;
    type ATile = [[f32; DEPTH]; SIDE];
    type BTile = [[f32; SIDE]; DEPTH];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<ATile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<BTile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<ATile>();
    let b_tile = (&raw mut B_TILE).cast::<BTile>();

    let thread = thread::thread_idx_x() as usize;
    let (top, left) = corner(SIDE);
    // What this thread makes: in the block's tile of C, column x, from row y down.
    let y = thread / SIDE * STRIP;
    let x = thread % SIDE;
    // What it loads: each tile has 8 places, and it takes the one with its own number.
    let a_row = thread / DEPTH;
    let a_depth = thread % DEPTH;
    let b_depth = thread / SIDE;
    let b_column = thread % SIDE;

    let mut accumulators = [0.0; STRIP];
    for start in (0..k).step_by(DEPTH) {
        // Load one number of each tile.
        unsafe {
            (*a_tile)[a_row][a_depth] = or_zero(a, top + a_row, start + a_depth, m, k);
            (*b_tile)[b_depth][b_column] = or_zero(b, start + b_depth, left + b_column, k, n);
        }
        thread::sync_threads(); // both tiles are full

        for depth in 0..DEPTH {
            // One number of B serves the whole strip.
            let from_b = unsafe { (*b_tile)[depth][x] };
            for i in 0..STRIP {
                let from_a = unsafe { (*a_tile)[y + i][depth] };
                accumulators[i] = GpuFloat::mul_add(from_a, from_b, accumulators[i]);
            }
        }
        thread::sync_threads(); // everyone has finished with them
    }

    // Store those elements that lie inside C.
    for i in 0..STRIP {
        let row = top + y + i;
        let column = left + x;
        if row < m && column < n {
            unsafe { *c.add(row * n + column) = accumulators[i] };
        }
    }
}

/// The side of the block's tile of C, in `registers`.
const SIDE: usize = 4;
/// How far along k the tiles of A and B reach.
const DEPTH: usize = 2;
/// The side of a thread's tile of C.
const THREAD_SIDE: usize = 2;
/// The block's threads lie in a square of this side: 2.
const ACROSS: usize = SIDE / THREAD_SIDE;
/// The threads in a block: 4.
const THREADS: usize = ACROSS * ACROSS;

/// 4 multiply-adds from 4 numbers: each of 2 from A with each of 2 from B.
#[inline(always)]
fn outer_product(
    accumulators: &mut [[f32; THREAD_SIDE]; THREAD_SIDE],
    from_a: [f32; THREAD_SIDE],
    from_b: [f32; THREAD_SIDE],
) {
    for i in 0..THREAD_SIDE {
        for j in 0..THREAD_SIDE {
            accumulators[i][j] = GpuFloat::mul_add(from_a[i], from_b[j], accumulators[i][j]);
        }
    }
}

/// Each thread makes 2×2 elements: every second row and column of the block's tile of C.
///
/// # Safety
/// Launch a block of 4 threads along x for each 4×4 tile of C, with the grid's x across and
/// its y down. `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
pub unsafe fn registers(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    type ATile = [[f32; DEPTH]; SIDE];
    type BTile = [[f32; SIDE]; DEPTH];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<ATile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<BTile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<ATile>();
    let b_tile = (&raw mut B_TILE).cast::<BTile>();

    let thread = thread::thread_idx_x() as usize;
    let (top, left) = corner(SIDE);
    // This thread's first row and column, in the block's tile of C.
    let y = thread / ACROSS;
    let x = thread % ACROSS;
    let mut accumulators = [[0.0; THREAD_SIDE]; THREAD_SIDE];

    for start in (0..k).step_by(DEPTH) {
        // Load: each tile has 8 places, so the 4 threads take two turns.
        for turn in 0..SIDE * DEPTH / THREADS {
            // A turn fills 2 rows of A's tile, 2 threads to a row.
            let a_row = thread / DEPTH + turn * (THREADS / DEPTH);
            let a_depth = thread % DEPTH;
            // And it fills 1 row of B's tile, 4 threads to a row.
            let b_depth = thread / SIDE + turn * (THREADS / SIDE);
            let b_column = thread % SIDE;
            unsafe {
                (*a_tile)[a_row][a_depth] = or_zero(a, top + a_row, start + a_depth, m, k);
                (*b_tile)[b_depth][b_column] = or_zero(b, start + b_depth, left + b_column, k, n);
            }
        }
        thread::sync_threads(); // both tiles are full

        // Multiply: at each depth, copy 2 numbers of each tile to registers, and use every pair.
        for depth in 0..DEPTH {
            let mut from_a = [0.0; THREAD_SIDE];
            for i in 0..THREAD_SIDE {
                from_a[i] = unsafe { (*a_tile)[y + ACROSS * i][depth] };
            }
            let mut from_b = [0.0; THREAD_SIDE];
            for j in 0..THREAD_SIDE {
                from_b[j] = unsafe { (*b_tile)[depth][x + ACROSS * j] };
            }
            outer_product(&mut accumulators, from_a, from_b);
        }
        thread::sync_threads(); // everyone has finished with them
    }

    // Store those elements that lie inside C.
    for i in 0..THREAD_SIDE {
        for j in 0..THREAD_SIDE {
            let row = top + y + ACROSS * i;
            let column = left + x + ACROSS * j;
            if row < m && column < n {
                unsafe { *c.add(row * n + column) = accumulators[i][j] };
            }
        }
    }
}
