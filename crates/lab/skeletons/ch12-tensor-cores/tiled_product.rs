//! Work out C = A·Bᵀ on tensor cores, where A is m×k and B is n×k, in `f16`. Each block is one warp,
//! and makes one 16×8 tile of C. None of m, n and k need be a multiple of anything.
//!
//! As given, the kernel does only the first 8 of k, and lanes that are past an edge go home. Mend both.
//!
//! `[[1, 2, 3]]` with `[[4, 5, 6], [1, 0, 0]]` gives `[[32, 1]]`.

use cuda_std::{kernel, thread};
use kernel_support::tensor::mma_f16;

kernel_support::requires!(sm_75);

/// One `mma` makes a tile of C with so many rows and columns, and goes so far along k.
const MMA_ROWS: usize = 16;
const MMA_COLUMNS: usize = 8;
const MMA_K: usize = 8;

/// An element of a matrix that has so many `rows` of `k` numbers. Past an edge it is zero.
fn one(matrix: &[u16], rows: usize, k: usize, row: usize, at_k: usize) -> u16 {
    if row < rows && at_k < k { matrix[row * k + at_k] } else { 0 }
}

/// That element and the next in its row, packed in one register with the first in its low half.
fn two(matrix: &[u16], rows: usize, k: usize, row: usize, at_k: usize) -> u32 {
    let low = one(matrix, rows, k, row, at_k);
    let high = one(matrix, rows, k, row, at_k + 1);
    u32::from(low) | (u32::from(high) << 16)
}

/// Works out C = A·Bᵀ, with a warp for each tile of C.
///
/// # Safety
/// Launch a block of 32 threads for each tile of C, with x along a row. `c` must be m×n.
#[kernel]
pub unsafe fn tiled_product(a: &[u16], b: &[u16], c: *mut f32, m: usize, n: usize, k: usize) {
    // The first row and the first column of the warp's tile of C.
    let top = MMA_ROWS * thread::block_idx_y() as usize;
    let left = MMA_COLUMNS * thread::block_idx_x() as usize;
    let lane = thread::thread_idx_x() as usize;
    // Four lanes make a group, which shares a row of 8. Each takes two neighbours in that row.
    let group = lane / 4;
    let pair = 2 * (lane % 4);

    // TODO: there are two things to mend below.
    if top + group >= m || left + pair >= n {
        return;
    }
    // This lane gives two neighbours along k, from two rows of A and from one row of B.
    let at_k = pair;
    let mut a_fragment = [0; 2];
    for half in 0..2 {
        let row = top + (group + 8 * half);
        a_fragment[half] = two(a, m, k, row, at_k);
    }
    let b_fragment = [two(b, n, k, left + group, at_k)];
    let accumulators = unsafe { mma_f16(a_fragment, b_fragment, [0.0; 4]) };

    // Accumulators 0 and 1 are neighbours in row `group`, and 2 and 3 are 8 rows below them.
    for i in 0..4 {
        let row = top + group + i / 2 * 8;
        let column = left + pair + i % 2;
        if row < m && column < n {
            unsafe { *c.add(row * n + column) = accumulators[i] };
        }
    }
}
