//! A lane's two numbers always lie along k. In A those are neighbours, and in B they are a row apart,
//! which is why the fast kernels like B transposed. No lane holds a whole row or column: the tensor
//! core gathers them from the whole warp.

use cuda_std::{kernel, thread};
use kernel_support::tensor::mma_f16;

kernel_support::requires!(sm_75);

/// How many numbers there are in a row of A, of B and of the result.
const ROW_LEN: usize = 8;

/// Two `f16`s in one register, with the first in its low half.
fn pack(first: u16, second: u16) -> u32 {
    u32::from(first) | (u32::from(second) << 16)
}

/// Works out C = A·B with one `mma`.
///
/// # Safety
/// Launch one block of 32 threads. `c` must have room for 128 numbers.
#[kernel]
pub unsafe fn one_tile(a: &[u16], b: &[u16], c: *mut f32) {
    let lane = thread::thread_idx_x() as usize;
    // Four lanes make a group, which shares a row of 8. Each takes two neighbours in that row.
    let group = lane / 4;
    let pair = 2 * (lane % 4);

    // Of A: two neighbours in row `group`, and the two that are 8 rows below them.
    let mut a_fragment = [0; 2];
    for half in 0..2 {
        let row = group + 8 * half;
        let at = row * ROW_LEN + pair;
        a_fragment[half] = pack(a[at], a[at + 1]);
    }

    // Of B: two numbers in column `group`, one above the other.
    let b_first = pair * ROW_LEN + group;
    let b_second = (pair + 1) * ROW_LEN + group;
    let b_fragment = [pack(b[b_first], b[b_second])];

    let accumulators = unsafe { mma_f16(a_fragment, b_fragment, [0.0; 4]) };

    // Accumulators 0 and 1 are neighbours in row `group`, and 2 and 3 are 8 rows below them.
    for i in 0..4 {
        let row = group + i / 2 * 8;
        let column = pair + i % 2;
        unsafe { *c.add(row * ROW_LEN + column) = accumulators[i] };
    }
}
