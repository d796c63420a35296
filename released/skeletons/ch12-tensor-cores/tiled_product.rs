//! Work out C = A·Bᵀ on tensor cores, where A is m×k and B is n×k, in `f16`. Each block is one warp,
//! and makes one 16×8 tile of C. None of m, n and k need be a multiple of anything.
//!
//! As given, the kernel does only the first 8 of k, and lanes that are past an edge go home. Mend both.
//!
//! `[[1, 2, 3]]` with `[[4, 5, 6], [1, 0, 0]]` gives `[[32, 1]]`.

use cuda_std::{kernel, thread};
use kernel_support::tensor::mma_f16;

kernel_support::requires!(sm_75);

/// Two neighbours in a row, packed in one register. Past an edge they are zeros.
fn two(matrix: &[u16], (row, depth): (usize, usize), (rows, k): (usize, usize)) -> u32 {
    let one = |depth: usize| if row < rows && depth < k { matrix[row * k + depth] } else { 0 };
    u32::from(one(depth)) | u32::from(one(depth + 1)) << 16
}

/// # Safety
/// Launch a block of 32 threads for each tile, with x along a row. `c` must be m×n.
#[kernel]
pub unsafe fn tiled_product(a: &[u16], b: &[u16], c: *mut f32, m: usize, n: usize, k: usize) {
    let (top, left) = (16 * thread::block_idx_y() as usize, 8 * thread::block_idx_x() as usize);
    let lane = thread::thread_idx_x() as usize;
    let (group, pair) = (lane / 4, 2 * (lane % 4));
    // TODO: there are two things to mend below.
    if top + group >= m || left + pair >= n {
        return;
    }
    let of_a = [group, group + 8].map(|row| two(a, (top + row, pair), (m, k)));
    let of_b = [two(b, (left + group, pair), (n, k))];
    let sums = unsafe { mma_f16(of_a, of_b, [0.0; 4]) };
    for (i, sum) in sums.into_iter().enumerate() {
        let (row, column) = (top + group + i / 2 * 8, left + pair + i % 2);
        if row < m && column < n {
            unsafe { *c.add(row * n + column) = sum };
        }
    }
}
