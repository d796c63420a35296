//! Each grade moves the numbers one step nearer to the arithmetic. With x along a row of C, a warp
//! reads neighbours in B. With tiles in shared memory, a block fetches each number once for all its
//! threads. With **register tiling**, a thread reads 4 numbers of A and 4 of B from the tiles and
//! makes 16 products from them, in place of reading 2 for each.
//!
//! A thread's four columns lie 16 apart, and so do its rows. So neighbouring threads read
//! neighbouring words of B's tile, with no bank conflicts, and write neighbouring elements of C.
//!
//! The loops over the **accumulators** have fixed lengths. That lets the compiler unroll them, and
//! keep the array in registers. Past an edge the tiles of A and B hold zeros, which add nothing, so
//! only the loads and the last stores need guards. A thread asks for all eight of its numbers
//! before it stores any, so that it waits for memory once and not eight times. No counter shows
//! that, but a GPU does.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{GpuFloat, address_space, kernel, thread};

    /// The side of a thread's tile of C.
    const THREAD_SIDE: usize = 4;
    /// The block's threads lie in a square of this side.
    pub const ACROSS: usize = 16;
    /// The side of the block's tile of C: 64.
    pub const SIDE: usize = ACROSS * THREAD_SIDE;
    /// How far along k the tiles of A and B reach: one place for each thread across.
    const DEPTH: usize = ACROSS;
    type ATile = [[f32; DEPTH]; SIDE];
    type BTile = [[f32; SIDE]; DEPTH];

    /// An element of a matrix that has so many `columns`. Past an edge it is zero.
    fn or_zero(matrix: &[f32], row: usize, column: usize, columns: usize) -> f32 {
        if column >= columns {
            return 0.0;
        }
        // A row below the last lies past the end of the slice, where `get` gives `None`.
        match matrix.get(row * columns + column) {
            Some(number) => *number,
            None => 0.0,
        }
    }

    /// Works out C = A·B. Each block makes one tile of C.
    ///
    /// # Safety
    /// Launch a block of `ACROSS` by `ACROSS` threads for each tile of C, with x along a row. `c`
    /// must have room for `m * n` numbers.
    #[kernel]
    pub unsafe fn product(a: &[f32], b: &[f32], c: *mut f32, m: usize, k: usize, n: usize) {
        #[address_space(shared)]
        static mut A_TILE: MaybeUninit<ATile> = MaybeUninit::uninit();
        #[address_space(shared)]
        static mut B_TILE: MaybeUninit<BTile> = MaybeUninit::uninit();
        let a_tile = (&raw mut A_TILE).cast::<ATile>();
        let b_tile = (&raw mut B_TILE).cast::<BTile>();

        // This thread's first column and row, in the block's tile of C.
        let x = thread::thread_idx_x() as usize;
        let y = thread::thread_idx_y() as usize;
        // The row and column of C at which that tile starts.
        let top = thread::block_idx_y() as usize * SIDE;
        let left = thread::block_idx_x() as usize * SIDE;
        let mut accumulators = [[0.0f32; THREAD_SIDE]; THREAD_SIDE];

        for start in (0..k).step_by(DEPTH) {
            // Load: each tile has 1,024 places, so the 256 threads take four turns. A turn fills
            // 16 rows of A's tile, and 16 columns of B's.
            let mut a_fetched = [0.0; THREAD_SIDE];
            let mut b_fetched = [0.0; THREAD_SIDE];
            for turn in 0..THREAD_SIDE {
                a_fetched[turn] = or_zero(a, top + y + ACROSS * turn, start + x, k);
                b_fetched[turn] = or_zero(b, start + y, left + x + ACROSS * turn, n);
            }
            for turn in 0..THREAD_SIDE {
                unsafe {
                    (*a_tile)[y + ACROSS * turn][x] = a_fetched[turn];
                    (*b_tile)[y][x + ACROSS * turn] = b_fetched[turn];
                }
            }
            thread::sync_threads(); // both tiles are full

            // Multiply: at each depth, copy 4 numbers of each tile to registers, and use every pair.
            for depth in 0..DEPTH {
                let mut from_a = [0.0; THREAD_SIDE];
                let mut from_b = [0.0; THREAD_SIDE];
                for i in 0..THREAD_SIDE {
                    from_a[i] = unsafe { (*a_tile)[y + ACROSS * i][depth] };
                    from_b[i] = unsafe { (*b_tile)[depth][x + ACROSS * i] };
                }
                for i in 0..THREAD_SIDE {
                    for j in 0..THREAD_SIDE {
                        accumulators[i][j] = from_a[i].mul_add(from_b[j], accumulators[i][j]);
                    }
                }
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
}

use device::{ACROSS, SIDE};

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
    let config = LaunchConfig::new(grid, (ACROSS as u32, ACROSS as u32));
    // SAFETY: there is a block of that shape for each tile of C, and `c` is m by n.
    unsafe { device::product(stream, config, a, b, c, m, k, n) }
}
