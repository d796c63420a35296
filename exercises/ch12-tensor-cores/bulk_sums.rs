//! Add up each column of a matrix, which you can reach only through a tensor map. Each block takes 128
//! columns, and goes down them a box of 32 rows at a time. The adding is written. Bring each box to
//! `tile` with one `bulk_copy`, and make sure that nobody reads it early or overwrites it early.
//!
//! `[[1, 2, 3, 4], [10, 20, 30, 40]]` gives `[11, 22, 33, 44]`.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
#[allow(unused_imports)]
use kernel_support::hopper::{Mbarrier, bulk_copy};
use kernel_support::tensor::shared_address;

kernel_support::requires!(sm_90a);

/// The host's descriptor of a matrix, which `Stream::tensor_map` makes.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct TensorMap([u64; 16]);

/// The shape of a box. A block has a thread for each of its columns.
const BOX_ROWS: usize = 32;
const BOX_COLUMNS: usize = 128;

/// Room for one box, aligned as a bulk copy needs.
#[repr(C, align(128))]
struct Tile([[f32; BOX_COLUMNS]; BOX_ROWS]);

/// Writes the sum of each column of the matrix.
///
/// # Safety
/// Launch a block of `BOX_COLUMNS` threads for each so many columns. The map must be of a matrix of
/// `f32`s with this shape, with no swizzle. `sums` must have room for `columns` numbers.
#[kernel]
pub unsafe fn bulk_sums(_matrix: TensorMap, sums: *mut f32, rows: usize, columns: usize) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut FULL: MaybeUninit<u64> = MaybeUninit::uninit();

    let thread = thread::thread_idx_x() as usize;
    let left = BOX_COLUMNS * thread::block_idx_x() as usize;
    let matrix = kernel_support::tensor_map!(bulk_sums, 0);
    let tile = (&raw mut TILE).cast::<Tile>();
    let full = Mbarrier(shared_address(&raw const FULL));
    // Each phase needs one arrival: that of the thread which starts the copy.
    if thread == 0 {
        unsafe { full.init(1) };
    }
    thread::sync_threads();

    let mut sum = 0.0;
    for step in 0..rows.div_ceil(BOX_ROWS) {
        let corner = ((step * BOX_ROWS) as u32, left as u32);
        // TODO: copy the box at `corner` of `matrix` to `shared_address(tile)`, with `full` to count it.
        let _ = (matrix, corner);

        for row in 0..BOX_ROWS {
            sum += unsafe { (*tile).0[row][thread] };
        }
    }

    let column = left + thread;
    if column < columns {
        unsafe { *sums.add(column) = sum };
    }
}
