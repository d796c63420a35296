//! The sums go back in as the next `mma`'s C, so they stay in registers for the whole of k. A lane
//! whose own elements are outside the result still holds pieces of A and B that other lanes need, so
//! all 32 take part, with zeros where there is nothing to read. Only the stores are guarded.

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
    let mut sums = [0.0; 4];
    for depth in (0..k).step_by(8) {
        let of_a = [group, group + 8].map(|row| two(a, (top + row, depth + pair), (m, k)));
        let of_b = [two(b, (left + group, depth + pair), (n, k))];
        sums = unsafe { mma_f16(of_a, of_b, sums) };
    }
    for (i, sum) in sums.into_iter().enumerate() {
        let (row, column) = (top + group + i / 2 * 8, left + pair + i % 2);
        if row < m && column < n {
            unsafe { *c.add(row * n + column) = sum };
        }
    }
}
