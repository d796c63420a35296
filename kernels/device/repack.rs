//! Copies that change a matrix's layout: a transpose whose tile fits the shape, and padded rows.

#[path = "common/jobs.rs"]
mod jobs;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use jobs::Transposition;
use kernel_support::{for_types, launch_bounds};
use quad::Quad;
use shapes::{TRANSPOSE_THREADS, VIEW_TILE};

const THREADS: u32 = TRANSPOSE_THREADS;
const TILE: u32 = VIEW_TILE as u32;
/// How many numbers each thread moves.
const TURNS: usize = (TILE / THREADS) as usize;
const BANKS: u32 = 32;
/// The narrowest tile has two columns, and so a spare word for every two numbers.
const PADDED_TILE: usize = VIEW_TILE + VIEW_TILE / 2;

/// Transposes each matrix of a stack, through tiles of any shape from 2×2,048 to 2,048×2.
///
/// # Safety
/// Launch a block of `TRANSPOSE_THREADS` threads for each tile of each matrix, along x. `width_bits`
/// must be from 1 to 11, and both buffers must hold every place that `job` names.
#[for_types(f32, u16)]
#[kernel]
#[launch_bounds(TRANSPOSE_THREADS, 4)]
pub unsafe fn transposed<T: Copy + Default>(input: *const T, output: *mut T, job: Transposition) {
    #[address_space(shared)]
    static mut NUMBERS: MaybeUninit<[T; PADDED_TILE]> = MaybeUninit::uninit();

    // Both sides of a tile are powers of two, so a shift divides and a mask takes the remainder.
    let width_bits = job.width_bits as u32;
    let height_bits = TILE.ilog2() - width_bits;
    let tile_width = 1 << width_bits;
    let tile_height = 1 << height_bits;
    // A warp reads down the tile's columns. With this padding its lanes meet different banks.
    let pitch = tile_width + (BANKS >> height_bits).max(1);
    let tile = (&raw mut NUMBERS).cast::<T>();

    // Blocks go down a matrix's tiles, then across them, and then on to the next matrix.
    let tiles_down = ((job.rows - 1) >> height_bits) as u32 + 1;
    let tiles_across = ((job.columns - 1) >> width_bits) as u32 + 1;
    let block = thread::block_idx_x();
    let top = ((block % tiles_down) as usize) << height_bits;
    let left = ((block / tiles_down % tiles_across) as usize) << width_bits;
    let matrix = block / tiles_down / tiles_across;
    let outer = (matrix / job.inner_len as u32) as usize;
    let inner = (matrix % job.inner_len as u32) as usize;
    let input_start = outer * job.input_strides[0] + inner * job.input_strides[1];
    let output_start = outer * job.output_strides[0] + inner * job.output_strides[1];
    let from = unsafe { input.add(input_start + top * job.input_pitch + left) };
    let to = unsafe { output.add(output_start + left * job.output_pitch + top) };
    // A tile at a matrix's edge may be only partly filled.
    let height = (job.rows - top).min(tile_height as usize) as u32;
    let width = (job.columns - left).min(tile_width as usize) as u32;

    // Go along the tile's rows. Ask for every number, and only then put them in the tile.
    let thread = thread::thread_idx_x();
    let along_rows = |turn: usize| {
        let place = turn as u32 * THREADS + thread;
        (place >> width_bits, place & (tile_width - 1))
    };
    let mut numbers = [T::default(); TURNS];
    for turn in 0..TURNS {
        let (row, column) = along_rows(turn);
        if row < height && column < width {
            numbers[turn] = unsafe { *from.add(row as usize * job.input_pitch + column as usize) };
        }
    }
    for turn in 0..TURNS {
        let (row, column) = along_rows(turn);
        unsafe { *tile.add((row * pitch + column) as usize) = numbers[turn] };
    }
    thread::sync_threads();

    // Go down its columns, which are the output's rows.
    for turn in 0..TURNS {
        let place = turn as u32 * THREADS + thread;
        let (row, column) = (place & (tile_height - 1), place >> height_bits);
        let number = unsafe { *tile.add((row * pitch + column) as usize) };
        if row < height && column < width {
            unsafe { *to.add(column as usize * job.output_pitch + row as usize) = number };
        }
    }
}

/// Copies a matrix, and pads each row with zeros to a multiple of 16 bytes.
///
/// # Safety
/// Launch a thread for each 16 bytes of `output`, along x. `input` must be `rows`×`columns`, and
/// `output` must start at a multiple of 16 bytes, with room for the padded rows.
#[for_types(f32, u16)]
#[kernel]
pub unsafe fn padded<T: Copy + Default>(
    input: *const T,
    output: *mut T,
    rows: usize,
    columns: usize,
) {
    /// How many numbers make 16 bytes.
    const WIDTH: usize = 16 / size_of::<T>();

    let block_start = thread::block_idx_x() as usize * thread::block_dim_x() as usize;
    let piece = block_start + thread::thread_idx_x() as usize;
    let pieces_in_a_row = columns.div_ceil(WIDTH).max(1);
    let row = piece / pieces_in_a_row;
    let first = piece % pieces_in_a_row * WIDTH;
    if row < rows {
        let mut numbers = [T::default(); WIDTH];
        for i in 0..WIDTH {
            if first + i < columns {
                numbers[i] = unsafe { *input.add(row * columns + first + i) };
            }
        }
        let words: [u32; 4] = unsafe { core::mem::transmute(numbers) };
        unsafe { *output.cast::<Quad<u32>>().add(piece) = Quad(words) };
    }
}
