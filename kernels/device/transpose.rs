//! Turning rows into columns, four ways. `input` is `rows`×`columns`, and `output` `columns`×`rows`.

#[path = "common/shapes.rs"]
mod shapes;

use core::hint::assert_unchecked;
use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use kernel_support::launch_bounds;
use shapes::{TRANSPOSE_THREADS, TRANSPOSE_TILE as SIDE, TUNED_TRANSPOSE_TILE as BIG_SIDE};

// ANCHOR: naive
/// Reads along rows, and writes down columns.
///
/// # Safety
/// Launch a thread for each element, with x along a row. `output` must be as long as `input`,
/// which holds `rows * columns` numbers.
#[kernel]
pub unsafe fn naive(input: &[f32], output: *mut f32, rows: usize, columns: usize) {
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;
    if row < rows && column < columns {
        let number = input[row * columns + column];
        // Each row of the output is `rows` long.
        unsafe { *output.add(column * rows + row) = number };
    }
}
// ANCHOR_END: naive

// ANCHOR: through_tile
/// A tile is `SIDE`×`SIDE`, which is 32×32. A block is `SIDE` threads wide, and this many high.
const BLOCK_ROWS: usize = 8;

/// Reads the block's tile of `input` along its rows, and writes the tile's columns out as rows.
///
/// # Safety
/// Every thread of the block must call it, in a launch like `tiled`'s. `tile` must point to shared
/// memory, and `PITCH` must be at least `SIDE`.
#[inline(always)]
unsafe fn through_tile<const PITCH: usize>(
    tile: *mut [[f32; PITCH]; SIDE],
    input: &[f32],
    output: *mut f32,
    rows: usize,
    columns: usize,
) {
    // ANCHOR: place
    // The thread's place in its block.
    let x = thread::thread_idx_x() as usize;
    let y = thread::thread_idx_y() as usize;
    // SAFETY: the block is 32×8. Knowing so, the compiler need not check the tile's indices.
    unsafe { assert_unchecked(x < SIDE && y < BLOCK_ROWS) };
    // Where the block's tile starts in the input.
    let left = thread::block_idx_x() as usize * SIDE;
    let top = thread::block_idx_y() as usize * SIDE;
    // ANCHOR_END: place

    // ANCHOR: rows_in
    // Copy rows of the input to rows of the tile.
    for turn in 0..SIDE / BLOCK_ROWS {
        let tile_row = y + turn * BLOCK_ROWS;
        let in_row = top + tile_row;
        let in_column = left + x;
        if in_row < rows && in_column < columns {
            unsafe { (*tile)[tile_row][x] = input[in_row * columns + in_column] };
        }
    }
    thread::sync_threads();
    // ANCHOR_END: rows_in

    // ANCHOR: columns_out
    // Copy columns of the tile to rows of the output, which has `columns` rows of `rows` numbers.
    for turn in 0..SIDE / BLOCK_ROWS {
        let tile_column = y + turn * BLOCK_ROWS;
        let out_row = left + tile_column;
        let out_column = top + x;
        if out_row < columns && out_column < rows {
            unsafe { *output.add(out_row * rows + out_column) = (*tile)[x][tile_column] };
        }
    }
    // ANCHOR_END: columns_out
}
// ANCHOR_END: through_tile

// ANCHOR: tiled
/// Transposes through a tile in shared memory, so that loads and stores both coalesce.
///
/// # Safety
/// Launch a block of 32×8 threads for each 32×32 tile, with x along a row. `output` must be as
/// long as `input`, which holds `rows * columns` numbers.
#[kernel]
pub unsafe fn tiled(input: &[f32], output: *mut f32, rows: usize, columns: usize) {
    #[address_space(shared)]
    static mut SQUARE: MaybeUninit<[[f32; SIDE]; SIDE]> = MaybeUninit::uninit();

    let tile = (&raw mut SQUARE).cast::<[[f32; SIDE]; SIDE]>();
    unsafe { through_tile(tile, input, output, rows, columns) }
}
// ANCHOR_END: tiled

// ANCHOR: padded
/// As `tiled`, with a spare word after each row of the tile, so that a column is in 32 banks.
///
/// # Safety
/// Launch a block of 32×8 threads for each 32×32 tile, with x along a row. `output` must be as
/// long as `input`, which holds `rows * columns` numbers.
#[kernel]
pub unsafe fn padded(input: &[f32], output: *mut f32, rows: usize, columns: usize) {
    #[address_space(shared)]
    static mut SQUARE: MaybeUninit<[[f32; SIDE + 1]; SIDE]> = MaybeUninit::uninit();

    let tile = (&raw mut SQUARE).cast::<[[f32; SIDE + 1]; SIDE]>();
    unsafe { through_tile(tile, input, output, rows, columns) }
}
// ANCHOR_END: padded

// ANCHOR: tuned
// ANCHOR: tuned_sizes
/// How many rows of the tile the block's threads cover at once: 256 / 64 = 4.
const ROWS_AT_ONCE: usize = TRANSPOSE_THREADS as usize / BIG_SIDE;
/// How many numbers each thread moves: 64 / 4 = 16.
const TURNS: usize = BIG_SIDE / ROWS_AT_ONCE;
// ANCHOR_END: tuned_sizes

/// A 64×64 tile, with all 16 of a thread's loads started before it waits for any.
///
/// # Safety
/// Launch a block of `TRANSPOSE_THREADS` threads for each tile, all along x. Both buffers must hold
/// `rows * columns` numbers.
#[kernel]
#[launch_bounds(TRANSPOSE_THREADS)]
pub unsafe fn tuned(input: *const f32, output: *mut f32, rows: usize, columns: usize) {
    #[address_space(shared)]
    static mut SQUARE: MaybeUninit<[[f32; BIG_SIDE + 1]; BIG_SIDE]> = MaybeUninit::uninit();

    let tile = (&raw mut SQUARE).cast::<[[f32; BIG_SIDE + 1]; BIG_SIDE]>();

    // ANCHOR: tuned_thread
    // Treat the block's threads as 4 rows of 64.
    let thread = thread::thread_idx_x() as usize;
    let x = thread % BIG_SIDE;
    let y = thread / BIG_SIDE;
    // SAFETY: the block has 256 threads. Knowing so, the compiler need not check the tile's indices.
    unsafe { assert_unchecked(y < ROWS_AT_ONCE) };
    // ANCHOR_END: tuned_thread
    // ANCHOR: tuned_block
    // Blocks take the input's tiles from top to bottom, and then from left to right.
    let block = thread::block_idx_x();
    let tiles_down = (rows.div_ceil(BIG_SIDE) as u32).max(1);
    let top = (block % tiles_down) as usize * BIG_SIDE;
    let left = (block / tiles_down) as usize * BIG_SIDE;
    // A tile at the matrix's edge may be only partly filled.
    let height = (rows - top).min(BIG_SIDE);
    let width = (columns - left).min(BIG_SIDE);
    // ANCHOR_END: tuned_block

    // ANCHOR: tuned_in
    // Ask for all of this thread's numbers. Nothing in this loop uses one, so nothing waits.
    let first_in = input.wrapping_add((top + y) * columns + left + x);
    let mut numbers = [0.0; TURNS];
    for turn in 0..TURNS {
        let rows_on = turn * ROWS_AT_ONCE;
        if x < width && y + rows_on < height {
            numbers[turn] = unsafe { *first_in.add(rows_on * columns) };
        }
    }
    // Only then put them in the tile.
    for turn in 0..TURNS {
        let tile_row = y + turn * ROWS_AT_ONCE;
        unsafe { (*tile)[tile_row][x] = numbers[turn] };
    }
    thread::sync_threads();
    // ANCHOR_END: tuned_in

    // ANCHOR: tuned_out
    // Copy columns of the tile to rows of the output.
    let first_out = output.wrapping_add((left + y) * rows + top + x);
    for turn in 0..TURNS {
        let rows_on = turn * ROWS_AT_ONCE;
        let tile_column = y + rows_on;
        let number = unsafe { (*tile)[x][tile_column] };
        if x < height && tile_column < width {
            unsafe { *first_out.add(rows_on * rows) = number };
        }
    }
    // ANCHOR_END: tuned_out
}
// ANCHOR_END: tuned
