//! Each grade moves the numbers one step nearer to the arithmetic. With x along a row of C, a warp
//! reads neighbours in B. With tiles in shared memory, a block fetches each number once for all its
//! threads. With **register tiling**, a thread reads 4 numbers of A and 4 of B from the tiles and
//! makes 16 products from them, where it used to read 2 for each.
//!
//! A thread's four columns lie 16 apart, and so do its rows. So neighbouring threads read
//! neighbouring words of B's tile, with no bank conflicts, and write neighbouring elements of C.
//!
//! The loops over the **accumulators**, `sums`, have fixed lengths. That lets the compiler unroll
//! them, and keep the array in registers. Past an edge the tiles hold zeros, which add nothing, so
//! only the loads and the last stores need guards. A thread asks for all eight of its numbers
//! before it stores any, so that it waits for memory once and not eight times. No counter shows
//! that, but a GPU does.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{GpuFloat, address_space, kernel, thread};

    /// A block is a square of threads with this side.
    pub const THREADS: usize = 16;
    /// Each thread makes so many rows and so many columns.
    const EACH: usize = 4;
    /// The side of a block's square of C.
    pub const SIDE: usize = THREADS * EACH;
    /// How far along k one pair of tiles goes.
    const DEPTH: usize = THREADS;

    /// An element of a matrix that has so many `columns`. Past an edge it is zero.
    fn or_zero(matrix: &[f32], columns: usize, row: usize, column: usize) -> f32 {
        if column < columns {
            matrix.get(row * columns + column).copied().unwrap_or(0.0)
        } else {
            0.0
        }
    }

    /// # Safety
    /// Launch a block of `THREADS` by `THREADS` for each square of C, with x along a row. `c` must
    /// have room for `m * n` numbers.
    #[kernel]
    pub unsafe fn product(a: &[f32], b: &[f32], c: *mut f32, m: usize, k: usize, n: usize) {
        #[address_space(shared)]
        static mut A_TILE: [[MaybeUninit<f32>; DEPTH]; SIDE] =
            [[MaybeUninit::uninit(); DEPTH]; SIDE];
        #[address_space(shared)]
        static mut B_TILE: [[MaybeUninit<f32>; SIDE]; DEPTH] =
            [[MaybeUninit::uninit(); SIDE]; DEPTH];

        let x = thread::thread_idx_x() as usize;
        let y = thread::thread_idx_y() as usize;
        let top = thread::block_idx_y() as usize * SIDE;
        let left = thread::block_idx_x() as usize * SIDE;
        let mut sums = [[0.0f32; EACH]; EACH];

        for start in (0..k).step_by(DEPTH) {
            // Each thread fetches four numbers of each tile. In both, x runs along a row.
            let mut from_a = [0.0; EACH];
            let mut from_b = [0.0; EACH];
            for i in 0..EACH {
                from_a[i] = or_zero(a, k, top + y + i * THREADS, start + x);
                from_b[i] = or_zero(b, n, start + y, left + x + i * THREADS);
            }
            for i in 0..EACH {
                unsafe { A_TILE[y + i * THREADS][x] = MaybeUninit::new(from_a[i]) };
                unsafe { B_TILE[y][x + i * THREADS] = MaybeUninit::new(from_b[i]) };
            }
            thread::sync_threads(); // both are full

            for depth in 0..DEPTH {
                let mut of_a = [0.0; EACH];
                let mut of_b = [0.0; EACH];
                for i in 0..EACH {
                    of_a[i] = unsafe { A_TILE[y + i * THREADS][depth].assume_init() };
                    of_b[i] = unsafe { B_TILE[depth][x + i * THREADS].assume_init() };
                }
                for i in 0..EACH {
                    for j in 0..EACH {
                        sums[i][j] = of_a[i].mul_add(of_b[j], sums[i][j]);
                    }
                }
            }
            thread::sync_threads(); // all have finished with them
        }

        for i in 0..EACH {
            for j in 0..EACH {
                let row = top + y + i * THREADS;
                let column = left + x + j * THREADS;
                if row < m && column < n {
                    unsafe { *c.add(row * n + column) = sums[i][j] };
                }
            }
        }
    }
}

use device::{SIDE, THREADS};

pub fn matrix_product(
    stream: &Stream,
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    c: &mut Buffer<f32>,
    m: usize,
    k: usize,
    n: usize,
) -> Result<()> {
    if m == 0 || n == 0 {
        return Ok(());
    }
    let grid = (n.div_ceil(SIDE) as u32, m.div_ceil(SIDE) as u32);
    let config = LaunchConfig::new(grid, (THREADS as u32, THREADS as u32));
    // SAFETY: there is a block of that shape for each square, and `c` is m by n.
    unsafe { device::product(stream, config, a, b, c, m, k, n) }
}
