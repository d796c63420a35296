//! Multiply a 16×8 matrix A by an 8×8 matrix B, with one warp and one `mma_f16`. Both hold the bits
//! of `f16` numbers, and are stored row after row; so is the 16×8 result. Mind that B is *not*
//! transposed here.
//!
//! With `group = lane / 4` and `pair = 2 * (lane % 4)`, a lane gives A's columns `pair` and `pair + 1`
//! of rows `group` and `group + 8`, and B's rows `pair` and `pair + 1` of column `group`. It gets
//! the same four places of the result as it gave of A.
//!
//! If B has ones down its diagonal and zeros elsewhere, the result is A.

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

    // TODO: gather this lane's fragments.
    let a_fragment = [0, 0];
    let b_fragment = [0];

    let accumulators = unsafe { mma_f16(a_fragment, b_fragment, [0.0; 4]) };

    // TODO: store the four accumulators.
}
