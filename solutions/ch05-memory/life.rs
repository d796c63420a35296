//! A cell must see its neighbours as they *were*, so each generation reads one board and writes
//! another. The two then swap roles. Nothing lets one block wait for another, but a launch waits
//! for the launch before it: that is why each generation has its own. The host queues them all, and
//! never waits.
//!
//! A thread that read its nine cells from global memory would pass. Here a block reads its piece of
//! the board once, with a **halo** one cell wide, into a tile in shared memory. That is 1.13 reads
//! for each cell in place of 9, and it puts the wrapping in one place.
//!
//! Each thread then goes down a column of four cells. It adds up each row of three only once, and
//! uses that sum for three cells.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{address_space, kernel, thread};

    /// A block makes a square of the board with this side.
    pub const SIDE: u32 = 32;
    /// Each thread makes so many cells of one column.
    pub const CELLS_EACH: u32 = 4;
    /// The side of the tile: the square, and one cell more at each edge.
    const WITH_HALO: usize = SIDE as usize + 2;
    /// The threads in a block: 256.
    const THREADS: usize = (SIDE * SIDE / CELLS_EACH) as usize;

    /// The row or column before number `after`, on a board that has `len` of them and wraps round.
    fn before(after: u32, len: u32) -> u32 {
        if after == 0 {
            len - 1
        } else if after <= len {
            after - 1
        } else {
            0
        }
    }

    /// Works out one generation.
    ///
    /// # Safety
    /// Blocks must be `SIDE` by `SIDE / CELLS_EACH`. `next` must be another buffer, as long as
    /// `board`.
    #[kernel]
    pub unsafe fn generation(board: &[u8], next: *mut u8, width: u32, height: u32) {
        /// Its first row and column are those just before the block's square.
        #[address_space(shared)]
        static mut TILE: [[MaybeUninit<u32>; WITH_HALO]; WITH_HALO] =
            [[MaybeUninit::uninit(); WITH_HALO]; WITH_HALO];

        // The thread's place in its block.
        let x = thread::thread_idx_x();
        let y = thread::thread_idx_y();
        // Where the block's square starts on the board.
        let left = thread::block_idx_x() * SIDE;
        let top = thread::block_idx_y() * SIDE;

        // There are more slots than threads, so each thread fills several.
        let first_slot = (y * SIDE + x) as usize;
        for slot in (first_slot..WITH_HALO * WITH_HALO).step_by(THREADS) {
            let tile_row = slot / WITH_HALO;
            let tile_column = slot % WITH_HALO;
            let row = before(top + tile_row as u32, height);
            let column = before(left + tile_column as u32, width);
            let cell = board[(row * width + column) as usize];
            unsafe { TILE[tile_row][tile_column] = MaybeUninit::new(cell.into()) };
        }
        thread::sync_threads();

        // Reads the tile. The halo puts the square's row r and column c at r + 1 and c + 1.
        let cell =
            |row: u32, column: u32| unsafe { TILE[row as usize][column as usize].assume_init() };
        // In one row of the tile, adds up this thread's column and the one on each side.
        let three_in_row = |row: u32| cell(row, x) + cell(row, x + 1) + cell(row, x + 2);

        // Go down from row `first` of the square, with the sums of three rows in hand.
        let first = y * CELLS_EACH;
        let mut above = three_in_row(first);
        let mut level = three_in_row(first + 1);
        for step in 0..CELLS_EACH {
            let below = three_in_row(first + step + 2);
            let own = cell(first + step + 1, x + 1);
            let neighbours = above + level + below - own;
            let is_alive = neighbours == 3 || (neighbours == 2 && own == 1);

            let row = top + first + step;
            let column = left + x;
            if row < height && column < width {
                let i = (row * width + column) as usize;
                unsafe { *next.add(i) = u8::from(is_alive) };
            }

            // The next cell is one row down, so two of its three sums are known.
            above = level;
            level = below;
        }
    }
}

use device::{CELLS_EACH, SIDE};

/// Gives the board after so many `generations`, in a new buffer.
pub fn life(
    stream: &Stream,
    board: &Buffer<u8>,
    width: u32,
    height: u32,
    generations: u32,
) -> Result<Buffer<u8>> {
    let mut current = stream.alloc(board.len())?;
    let mut next = stream.alloc(board.len())?;
    stream.memcpy_dtod(board, &mut current)?;

    let grid = (width.div_ceil(SIDE), height.div_ceil(SIDE));
    let config = LaunchConfig::new(grid, (SIDE, SIDE / CELLS_EACH));
    for _ in 0..generations {
        // SAFETY: the blocks have that shape, and the two boards are different and equally long.
        unsafe { device::generation(stream, config, &current, &mut next, width, height)? };
        std::mem::swap(&mut current, &mut next);
    }
    Ok(current)
}
