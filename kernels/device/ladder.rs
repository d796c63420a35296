//! The matrix product, a step at a time: C = A·B, where A is m×k, B is k×n and C is m×n.
//!
//! Every matrix is stored row after row. The last step is in `matmul/`.

#[path = "matmul/edges.rs"]
mod edges;
#[path = "common/quad.rs"]
mod quad;

use core::hint::assert_unchecked;
use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, kernel, thread};
use edges::{corner, or_zero};
use kernel_support::launch_bounds;
use quad::Quad;

// ANCHOR: element
/// One element of the product: a row of A times a column of B.
///
/// # Safety
/// A must have that row, of k numbers. B must be k×n, and `column` less than n.
#[inline(always)]
unsafe fn element(
    a: *const f32,
    b: *const f32,
    row: usize,
    column: usize,
    n: usize,
    k: usize,
) -> f32 {
    let mut accumulator = 0.0;
    for depth in 0..k {
        let from_a = unsafe { *a.add(row * k + depth) };
        let from_b = unsafe { *b.add(depth * n + column) };
        accumulator = GpuFloat::mul_add(from_a, from_b, accumulator);
    }
    accumulator
}
// ANCHOR_END: element

// ANCHOR: naive
/// A thread for each element of C, with neighbouring threads in neighbouring rows.
///
/// # Safety
/// Launch at least m threads along x, and n along y. `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
pub unsafe fn naive(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    let row = thread::index_2d().x as usize;
    let column = thread::index_2d().y as usize;
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = element(a, b, row, column, n, k) };
    }
}
// ANCHOR_END: naive

// ANCHOR: coalesced
/// A thread for each element of C, with neighbouring threads in neighbouring columns.
///
/// # Safety
/// Launch at least n threads along x, and m along y. `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
pub unsafe fn coalesced(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = element(a, b, row, column, n, k) };
    }
}
// ANCHOR_END: coalesced

// ANCHOR: tiled
/// A block shares a tile of A and a tile of B at a time, and each thread makes one element of C.
///
/// # Safety
/// Launch a block of 32×32 threads for each 32×32 tile of C, with x across and y down.
/// `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
#[launch_bounds(1024, 2)]
pub unsafe fn tiled(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    // ANCHOR: tiled_setup
    /// The side of every tile, and of the block.
    const SIDE: usize = 32;
    type Tile = [[f32; SIDE]; SIDE];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<Tile>();
    let b_tile = (&raw mut B_TILE).cast::<Tile>();
    // ANCHOR_END: tiled_setup

    // ANCHOR: tiled_places
    // This thread's place in the block's tiles, and its element of C.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;
    // ANCHOR_END: tiled_places

    // ANCHOR: tiled_loop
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
    // ANCHOR_END: tiled_loop

    // ANCHOR: tiled_store
    // Store, if this thread has an element.
    if row < m && column < n {
        unsafe { *c.add(row * n + column) = accumulator };
    }
    // ANCHOR_END: tiled_store
}
// ANCHOR_END: tiled

// ANCHOR: strip
/// As `tiled`, but each thread makes a strip of 8 elements, one above another.
///
/// # Safety
/// Launch a block of 512 threads along x for each 64×64 tile of C, with the grid's x across and
/// its y down. `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
#[launch_bounds(512, 2)]
pub unsafe fn strip(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    // ANCHOR: strip_setup
    /// The side of the block's tile of C.
    const SIDE: usize = 64;
    /// How far along k the tiles of A and B reach.
    const DEPTH: usize = 8;
    /// How many elements a thread makes.
    const STRIP: usize = 8;
    /// The threads in a block: 512.
    const THREADS: usize = SIDE * SIDE / STRIP;
    type ATile = [[f32; DEPTH]; SIDE];
    type BTile = [[f32; SIDE]; DEPTH];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<ATile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<BTile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<ATile>();
    let b_tile = (&raw mut B_TILE).cast::<BTile>();
    // ANCHOR_END: strip_setup

    // ANCHOR: strip_places
    let thread = thread::thread_idx_x() as usize;
    unsafe { assert_unchecked(thread < THREADS) }; // so the tiles need no bounds checks
    let (top, left) = corner(SIDE);
    // What this thread makes: in the block's tile of C, column x, from row y down.
    let y = thread / SIDE * STRIP;
    let x = thread % SIDE;
    // What it loads: each tile has 512 places, and it takes the one with its own number.
    let a_row = thread / DEPTH;
    let a_depth = thread % DEPTH;
    let b_depth = thread / SIDE;
    let b_column = thread % SIDE;
    // ANCHOR_END: strip_places

    // ANCHOR: strip_loop
    let mut accumulators = [0.0; STRIP];
    for start in (0..k).step_by(DEPTH) {
        // Load one number of each tile.
        unsafe {
            (*a_tile)[a_row][a_depth] = or_zero(a, top + a_row, start + a_depth, m, k);
            (*b_tile)[b_depth][b_column] = or_zero(b, start + b_depth, left + b_column, k, n);
        }
        thread::sync_threads(); // both tiles are full

        // Multiply: 8 rows of A's tile by column x of B's.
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
    // ANCHOR_END: strip_loop

    // ANCHOR: strip_store
    // Store those elements that lie inside C.
    for i in 0..STRIP {
        let row = top + y + i;
        let column = left + x;
        if row < m && column < n {
            unsafe { *c.add(row * n + column) = accumulators[i] };
        }
    }
    // ANCHOR_END: strip_store
}
// ANCHOR_END: strip

// ANCHOR: sizes
/// The side of the block's tile of C, in `registers` and `wide`.
const SIDE: usize = 128;
/// How far along k the tiles of A and B reach.
const DEPTH: usize = 8;
/// The side of a thread's tile of C.
const THREAD_SIDE: usize = 8;
/// The block's threads lie in a square of this side: 16.
const ACROSS: usize = SIDE / THREAD_SIDE;
/// The threads in a block: 256.
const THREADS: usize = ACROSS * ACROSS;
// ANCHOR_END: sizes

// ANCHOR: outer
/// 64 multiply-adds from 16 numbers: each of 8 from A with each of 8 from B.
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
// ANCHOR_END: outer

// ANCHOR: registers
/// Each thread makes 8×8 elements: every 16th row and column of the block's tile of C.
///
/// # Safety
/// Launch a block of 256 threads along x for each 128×128 tile of C, with the grid's x across and
/// its y down. `a` must be m×k, `b` k×n and `c` m×n.
#[kernel]
#[launch_bounds(256, 2)]
pub unsafe fn registers(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    // ANCHOR: registers_setup
    type ATile = [[f32; DEPTH]; SIDE];
    type BTile = [[f32; SIDE]; DEPTH];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<ATile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<BTile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<ATile>();
    let b_tile = (&raw mut B_TILE).cast::<BTile>();

    let thread = thread::thread_idx_x() as usize;
    unsafe { assert_unchecked(thread < THREADS) }; // so the tiles need no bounds checks
    let (top, left) = corner(SIDE);
    // This thread's first row and column, in the block's tile of C.
    let y = thread / ACROSS;
    let x = thread % ACROSS;
    let mut accumulators = [[0.0; THREAD_SIDE]; THREAD_SIDE];
    // ANCHOR_END: registers_setup

    for start in (0..k).step_by(DEPTH) {
        // ANCHOR: registers_load
        // Load: each tile has 1,024 places, so the 256 threads take four turns.
        for turn in 0..SIDE * DEPTH / THREADS {
            // A turn fills 32 rows of A's tile, 8 threads to a row.
            let a_row = thread / DEPTH + turn * (THREADS / DEPTH);
            let a_depth = thread % DEPTH;
            // And it fills 2 rows of B's tile, 128 threads to a row.
            let b_depth = thread / SIDE + turn * (THREADS / SIDE);
            let b_column = thread % SIDE;
            unsafe {
                (*a_tile)[a_row][a_depth] = or_zero(a, top + a_row, start + a_depth, m, k);
                (*b_tile)[b_depth][b_column] = or_zero(b, start + b_depth, left + b_column, k, n);
            }
        }
        thread::sync_threads(); // both tiles are full
        // ANCHOR_END: registers_load

        // ANCHOR: registers_multiply
        // Multiply: at each depth, copy 8 numbers of each tile to registers, and use every pair.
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
        // ANCHOR_END: registers_multiply
    }

    // ANCHOR: registers_store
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
    // ANCHOR_END: registers_store
}
// ANCHOR_END: registers

// ANCHOR: quad_or_zero
/// As `or_zero`, for four neighbours. A row's length is a multiple of 4, so all exist or none.
///
/// # Safety
/// `matrix` must hold `rows * columns` numbers, and start at a multiple of 16 bytes. `column` and
/// `columns` must be multiples of 4.
#[inline(always)]
unsafe fn quad_or_zero(
    matrix: *const f32,
    row: usize,
    column: usize,
    rows: usize,
    columns: usize,
) -> Quad<f32> {
    if row < rows && column < columns {
        unsafe { *matrix.add(row * columns + column).cast::<Quad<f32>>() }
    } else {
        Quad([0.0; 4])
    }
}
// ANCHOR_END: quad_or_zero

// ANCHOR: two_quads
/// From a thread's first group of four rows, or columns, to its second: 64.
const HALF: usize = SIDE / 2;

/// A thread's 8 numbers from one depth of a tile: the quad at `first`, and the one `HALF` after it.
///
/// # Safety
/// `first` must be at a multiple of 16 bytes, and both quads must have been written.
#[inline(always)]
unsafe fn two_quads(first: *const f32) -> [f32; THREAD_SIDE] {
    let Quad(near) = unsafe { *first.cast::<Quad<f32>>() };
    let Quad(far) = unsafe { *first.add(HALF).cast::<Quad<f32>>() };
    [near[0], near[1], near[2], near[3], far[0], far[1], far[2], far[3]]
}
// ANCHOR_END: two_quads

// ANCHOR: wide
/// As `registers`, but with loads and stores that move four numbers at a time.
///
/// # Safety
/// As for `registers`. n and k must be multiples of 4, and the matrices start at multiples of
/// 16 bytes.
#[kernel]
#[launch_bounds(256, 2)]
pub unsafe fn wide(a: *const f32, b: *const f32, c: *mut f32, m: usize, n: usize, k: usize) {
    // ANCHOR: wide_setup
    /// The numbers from one depth of a tile to the next: 128, and 4 of padding.
    const PITCH: usize = SIDE + 4;
    /// `PITCH` numbers for each depth. Being made of quads, it starts at a multiple of 16 bytes.
    type Tile = [Quad<f32>; DEPTH * PITCH / 4];

    #[address_space(shared)]
    static mut A_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    let a_tile = (&raw mut A_TILE).cast::<f32>(); // indexed by depth * PITCH + row: transposed
    let b_tile = (&raw mut B_TILE).cast::<f32>(); // indexed by depth * PITCH + column
    // ANCHOR_END: wide_setup

    // ANCHOR: wide_makes
    let thread = thread::thread_idx_x() as usize;
    let (top, left) = corner(SIDE);
    // This thread's first row and column, in the block's tile of C.
    let y = thread / ACROSS * 4;
    let x = thread % ACROSS * 4;
    // ANCHOR_END: wide_makes

    // ANCHOR: wide_loads
    // Where its quad of A starts. A row of A's tile is 2 quads, so 2 threads share it.
    let a_row = thread / (DEPTH / 4);
    let a_depth = thread % (DEPTH / 4) * 4;
    // Where its quad of B starts. A row of B's tile is 32 quads, so 32 threads share it.
    let b_depth = thread / (SIDE / 4);
    let b_column = thread % (SIDE / 4) * 4;
    // ANCHOR_END: wide_loads

    let mut accumulators = [[0.0; THREAD_SIDE]; THREAD_SIDE];
    for start in (0..k).step_by(DEPTH) {
        // ANCHOR: wide_load
        // Load one quad of each matrix.
        let Quad(a_quad) = unsafe { quad_or_zero(a, top + a_row, start + a_depth, m, k) };
        let b_quad = unsafe { quad_or_zero(b, start + b_depth, left + b_column, k, n) };
        // A's four numbers belong to four depths, so they go in one at a time.
        for i in 0..4 {
            unsafe { *a_tile.add((a_depth + i) * PITCH + a_row) = a_quad[i] };
        }
        // B's are neighbours in its tile too, and go in together.
        unsafe { *b_tile.add(b_depth * PITCH + b_column).cast::<Quad<f32>>() = b_quad };
        thread::sync_threads(); // both tiles are full
        // ANCHOR_END: wide_load

        // ANCHOR: wide_multiply
        for depth in 0..DEPTH {
            let from_a = unsafe { two_quads(a_tile.add(depth * PITCH + y)) };
            let from_b = unsafe { two_quads(b_tile.add(depth * PITCH + x)) };
            outer_product(&mut accumulators, from_a, from_b);
        }
        thread::sync_threads(); // everyone has finished with them
        // ANCHOR_END: wide_multiply
    }

    // ANCHOR: wide_store
    // Store the accumulators as 16 quads: two for each i, one in each half of the tile of C.
    // This is one loop because two nested ones make the compiler spill registers.
    for quad in 0..2 * THREAD_SIDE {
        let i = quad / 2;
        let half = quad % 2;
        let group = i / 4; // which of the thread's two groups of four rows
        let row = top + y + group * HALF + i % 4;
        let column = left + x + half * HALF;
        if row < m && column < n {
            let mut four = [0.0; 4];
            for j in 0..4 {
                four[j] = accumulators[i][4 * half + j];
            }
            unsafe { *c.add(row * n + column).cast::<Quad<f32>>() = Quad(four) };
        }
    }
    // ANCHOR_END: wide_store
}
// ANCHOR_END: wide

// ANCHOR: peak
/// Nothing but arithmetic: each thread does 256 multiply-adds in each of so many `turns`.
///
/// # Safety
/// Launch along x only. `output` must have room for one number a thread.
#[kernel]
pub unsafe fn multiply_adds(turns: u32, output: *mut f32) {
    // Four chains, so that no multiply-add has to wait for the one just before.
    let mut chains = [0.0f32, 1.0, 2.0, 3.0];
    for _ in 0..turns {
        for _ in 0..64 {
            for chain in 0..4 {
                chains[chain] = GpuFloat::mul_add(chains[chain], 0.9999, 1.0);
            }
        }
    }
    // Store something that depends on them all, or the compiler would leave the work out.
    let total = chains[0] + chains[1] + chains[2] + chains[3];
    let i = thread::index_1d() as usize;
    unsafe { *output.add(i) = total };
}
// ANCHOR_END: peak
