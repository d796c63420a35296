//! One warp for each 16×8 tile of C passes, but it fetches six numbers a lane for every `mma`, and
//! the tensor core mostly waits. Both grades come from using each number more often.
//!
//! Here a warp makes a 32×32 tile of C, as two `mma`s by four. It fetches two fragments of A and
//! four of B, and makes eight products from them: that is register tiling, with fragments for numbers.
//! Four such warps make a block, which brings 64 rows of each matrix through shared memory, 32
//! along k at a time. Neighbouring threads fetch neighbouring pairs, and the edges are dealt with
//! once, as the tiles of A and B are filled. A thread asks for all its numbers before it packs any,
//! so that it waits for memory only once. No counter shows that, but without it those tiles cost
//! more time than they save.
//!
//! A row of A's tile, or of B's, is 16 words, padded to 20. The eight rows that a fragment reads
//! then start in eight different groups of four banks, so those reads have no conflicts.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{address_space, kernel, thread};
    use kernel_support::tensor::mma_f16;

    kernel_support::requires!(sm_75);

    /// The threads in a block: four warps, two by two.
    pub const THREADS: usize = 128;
    /// The side of a block's tile of C.
    pub const SIDE: usize = 64;
    /// The side of a warp's tile of C.
    const WARP_SIDE: usize = SIDE / 2;
    /// One `mma` makes so many rows and columns of C, and goes so many words along k.
    const MMA_ROWS: usize = 16;
    const MMA_COLUMNS: usize = 8;
    const MMA_WORDS: usize = 4;
    /// How many `mma`s a warp's tile of C takes, down and across.
    const DOWN: usize = WARP_SIDE / MMA_ROWS;
    const ACROSS: usize = WARP_SIDE / MMA_COLUMNS;
    /// How far along k the tiles of A and B go, in words of two numbers.
    const WORDS: usize = 16;
    /// From one row of those tiles to the next, with padding against bank conflicts.
    const PITCH: usize = WORDS + 4;
    /// How many words of each of those tiles a thread fetches.
    const TURNS: usize = SIDE * WORDS / THREADS;

    /// The numbers at `at_k` and `at_k + 1` in a row of k. Past an edge they are zeros.
    fn two_at(matrix: &[u16], k: usize, row: usize, at_k: usize) -> [u16; 2] {
        let at = row * k + at_k;
        let low = if at_k < k && at < matrix.len() { matrix[at] } else { 0 };
        let high = if at_k + 1 < k && at + 1 < matrix.len() { matrix[at + 1] } else { 0 };
        [low, high]
    }

    /// Two numbers in one word, with the first in its low half.
    fn pack(numbers: [u16; 2]) -> u32 {
        u32::from(numbers[0]) | (u32::from(numbers[1]) << 16)
    }

    /// Works out C = A·Bᵀ. Each block makes one tile of C, and each warp a quarter of that.
    ///
    /// # Safety
    /// Launch a block of `THREADS` for each tile of C, with x along a row. `c` must have room
    /// for `m * n` numbers.
    #[kernel]
    pub unsafe fn product(a: &[u16], b: &[u16], c: *mut f32, m: usize, k: usize, n: usize) {
        #[address_space(shared)]
        static mut A_TILE: [[MaybeUninit<u32>; PITCH]; SIDE] =
            [[MaybeUninit::uninit(); PITCH]; SIDE];
        #[address_space(shared)]
        static mut B_TILE: [[MaybeUninit<u32>; PITCH]; SIDE] =
            [[MaybeUninit::uninit(); PITCH]; SIDE];

        // Where the block's tile starts in C.
        let top = thread::block_idx_y() as usize * SIDE;
        let left = thread::block_idx_x() as usize * SIDE;
        let thread = thread::thread_idx_x() as usize;
        let warp = thread / 32;
        // Where the warp's tile starts in the block's.
        let warp_top = warp / 2 * WARP_SIDE;
        let warp_left = warp % 2 * WARP_SIDE;
        // Four lanes make a group, which shares a row. Each takes one word of that row.
        let lane = thread % 32;
        let group = lane / 4;
        let place_in_group = lane % 4;
        let mut accumulators = [[[0.0; 4]; ACROSS]; DOWN];

        for first_k in (0..k).step_by(2 * WORDS) {
            // Neighbouring threads fetch neighbouring words of a row.
            let word = thread % WORDS;
            let at_k = first_k + 2 * word;
            let mut from_a = [[0; 2]; TURNS];
            let mut from_b = [[0; 2]; TURNS];
            for turn in 0..TURNS {
                let row = (turn * THREADS + thread) / WORDS;
                from_a[turn] = two_at(a, k, top + row, at_k);
                from_b[turn] = two_at(b, k, left + row, at_k);
            }
            for turn in 0..TURNS {
                let row = (turn * THREADS + thread) / WORDS;
                unsafe { A_TILE[row][word] = MaybeUninit::new(pack(from_a[turn])) };
                unsafe { B_TILE[row][word] = MaybeUninit::new(pack(from_b[turn])) };
            }
            thread::sync_threads(); // both are full

            for step in 0..WORDS / MMA_WORDS {
                let word = MMA_WORDS * step + place_in_group;
                // Read four fragments of B into registers.
                let mut b_fragments = [[0]; ACROSS];
                for j in 0..ACROSS {
                    let row = warp_left + MMA_COLUMNS * j + group;
                    b_fragments[j] = [unsafe { B_TILE[row][word].assume_init() }];
                }
                // Multiply each fragment of A by all four.
                for i in 0..DOWN {
                    let row = warp_top + MMA_ROWS * i + group;
                    let upper = unsafe { A_TILE[row][word].assume_init() };
                    let lower = unsafe { A_TILE[row + 8][word].assume_init() };
                    let a_fragment = [upper, lower];
                    for j in 0..ACROSS {
                        accumulators[i][j] =
                            unsafe { mma_f16(a_fragment, b_fragments[j], accumulators[i][j]) };
                    }
                }
            }
            thread::sync_threads(); // all have finished with them
        }

        // Of an `mma`'s four elements, 0 and 1 are neighbours, and 2 and 3 are 8 rows below them.
        for i in 0..DOWN {
            for j in 0..ACROSS {
                let mma_top = top + warp_top + MMA_ROWS * i;
                let mma_left = left + warp_left + MMA_COLUMNS * j;
                for element in 0..4 {
                    let row = mma_top + group + element / 2 * 8;
                    let column = mma_left + 2 * place_in_group + element % 2;
                    if row < m && column < n {
                        unsafe { *c.add(row * n + column) = accumulators[i][j][element] };
                    }
                }
            }
        }
    }
}

use device::{SIDE, THREADS};

/// Sets `c` to A·Bᵀ.
pub fn tensor_product(
    stream: &Stream,
    a: &Buffer<u16>,
    b: &Buffer<u16>,
    c: &mut Buffer<f32>,
    m: usize,
    k: usize,
    n: usize,
) -> Result<()> {
    if m == 0 || n == 0 {
        return Ok(());
    }
    let grid = (n.div_ceil(SIDE) as u32, m.div_ceil(SIDE) as u32);
    let config = LaunchConfig::new(grid, THREADS as u32);
    // SAFETY: there is a block of that size for each tile of C, and `c` is m by n.
    unsafe { device::product(stream, config, a, b, c, m, k, n) }
}
