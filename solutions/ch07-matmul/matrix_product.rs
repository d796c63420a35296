//! Each grade moves the numbers one step nearer to the arithmetic. With x along a row of C, a warp
//! reads neighbours in B. With tiles in shared memory, a block fetches each number once for all its
//! threads. With **register tiling**, a thread reads 4 numbers of A and 4 of B from the tiles and
//! makes 16 products from them, in place of reading 2 for each.
//!
//! A thread's four columns lie 16 apart, and so do its rows. So neighbouring threads read
//! neighbouring words of B's tile, with no bank conflicts, and write neighbouring elements of C.
//!
//! The loops over the **accumulators** have fixed lengths. That lets the compiler unroll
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
    /// Each thread makes so many rows and so many columns of C.
    const EACH: usize = 4;
    /// The side of a block's tile of C.
    pub const SIDE: usize = THREADS * EACH;
    /// How far along k the tiles of A and B go.
    const DEPTH: usize = THREADS;

    /// An element of a matrix that has so many `columns`. Past an edge it is zero.
    fn or_zero(matrix: &[f32], columns: usize, row: usize, column: usize) -> f32 {
        let at = row * columns + column;
        if column < columns && at < matrix.len() { matrix[at] } else { 0.0 }
    }

    /// Works out C = A·B. Each block makes one tile of C.
    ///
    /// # Safety
    /// Launch a block of `THREADS` by `THREADS` for each tile of C, with x along a row. `c` must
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
        // The first row and the first column of the block's tile of C.
        let top = thread::block_idx_y() as usize * SIDE;
        let left = thread::block_idx_x() as usize * SIDE;
        let mut accumulators = [[0.0f32; EACH]; EACH];

        for first_k in (0..k).step_by(DEPTH) {
            // Each thread fetches four numbers of each tile. In both, x runs along a row.
            let mut from_a = [0.0; EACH];
            let mut from_b = [0.0; EACH];
            for i in 0..EACH {
                let a_row = top + y + i * THREADS;
                let b_column = left + x + i * THREADS;
                from_a[i] = or_zero(a, k, a_row, first_k + x);
                from_b[i] = or_zero(b, n, first_k + y, b_column);
            }
            for i in 0..EACH {
                unsafe { A_TILE[y + i * THREADS][x] = MaybeUninit::new(from_a[i]) };
                unsafe { B_TILE[y][x + i * THREADS] = MaybeUninit::new(from_b[i]) };
            }
            thread::sync_threads(); // both are full

            for depth in 0..DEPTH {
                // Read four numbers of each tile into registers.
                let mut a_numbers = [0.0; EACH];
                let mut b_numbers = [0.0; EACH];
                for i in 0..EACH {
                    a_numbers[i] = unsafe { A_TILE[y + i * THREADS][depth].assume_init() };
                    b_numbers[i] = unsafe { B_TILE[depth][x + i * THREADS].assume_init() };
                }
                // Multiply every pair.
                for i in 0..EACH {
                    for j in 0..EACH {
                        accumulators[i][j] = a_numbers[i].mul_add(b_numbers[j], accumulators[i][j]);
                    }
                }
            }
            thread::sync_threads(); // all have finished with them
        }

        // Store the elements that lie inside C.
        for i in 0..EACH {
            for j in 0..EACH {
                let row = top + y + i * THREADS;
                let column = left + x + j * THREADS;
                if row < m && column < n {
                    unsafe { *c.add(row * n + column) = accumulators[i][j] };
                }
            }
        }
    }
}

use device::{SIDE, THREADS};

/// Sets `c` to A·B.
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
    // SAFETY: there is a block of that shape for each tile of C, and `c` is m by n.
    unsafe { device::product(stream, config, a, b, c, m, k, n) }
}
