//! The loop along k moves to the outside. Four numbers of A and four of B then make 16 multiply-adds,
//! which is their *outer product*. The arrays are small and their loops have fixed lengths, so the
//! compiler unrolls them and keeps every number in a register, the 16 **accumulators** among them.

use cuda_std::{kernel, thread};

/// The side of a thread's tile of C.
const THREAD_SIDE: usize = 4;

/// An element of a `rows`×`columns` matrix. Past an edge it is zero, which adds nothing to a sum.
fn or_zero(matrix: &[f32], row: usize, column: usize, rows: usize, columns: usize) -> f32 {
    if row < rows && column < columns { matrix[row * columns + column] } else { 0.0 }
}

/// Works out C = A·B, with a thread for each tile of C.
///
/// # Safety
/// Launch a thread for each `THREAD_SIDE` by `THREAD_SIDE` tile of C, with x along a row. `c` must
/// have room for `m * n` numbers.
#[kernel]
pub unsafe fn register_tiles(a: &[f32], b: &[f32], c: *mut f32, m: usize, n: usize, k: usize) {
    // The first column and the first row of this thread's tile of C.
    let left = thread::index_2d().x as usize * THREAD_SIDE;
    let top = thread::index_2d().y as usize * THREAD_SIDE;
    if top >= m || left >= n {
        return;
    }

    // `accumulators[i][j]` is for the element in row `top + i` and column `left + j`.
    let mut accumulators = [[0.0f32; THREAD_SIDE]; THREAD_SIDE];
    for depth in 0..k {
        // Copy four numbers of A and four of B to registers, reading each once.
        let mut from_a = [0.0; THREAD_SIDE];
        for i in 0..THREAD_SIDE {
            from_a[i] = or_zero(a, top + i, depth, m, k);
        }
        let mut from_b = [0.0; THREAD_SIDE];
        for j in 0..THREAD_SIDE {
            from_b[j] = or_zero(b, depth, left + j, k, n);
        }

        // Multiply every pair.
        for i in 0..THREAD_SIDE {
            for j in 0..THREAD_SIDE {
                accumulators[i][j] += from_a[i] * from_b[j];
            }
        }
    }

    // Store those elements that lie inside C.
    for i in 0..THREAD_SIDE {
        for j in 0..THREAD_SIDE {
            let row = top + i;
            let column = left + j;
            if row < m && column < n {
                unsafe { *c.add(row * n + column) = accumulators[i][j] };
            }
        }
    }
}
