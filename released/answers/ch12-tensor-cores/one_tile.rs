//! A lane's two numbers always lie along k. In A those are neighbours, and in B they are a row apart,
//! which is why the fast kernels like B transposed. No lane holds a whole row or column: the tensor
//! core gathers them from the whole warp.

use cuda_std::{kernel, thread};
use kernel_support::tensor::mma_f16;

kernel_support::requires!(sm_75);

/// Two `f16`s in one register, with the first in its low half.
fn pack(first: u16, second: u16) -> u32 {
    u32::from(first) | u32::from(second) << 16
}

/// # Safety
/// Launch one block of 32 threads. `c` must have room for 128 numbers.
#[kernel]
pub unsafe fn one_tile(a: &[u16], b: &[u16], c: *mut f32) {
    let lane = thread::thread_idx_x() as usize;
    let (group, pair) = (lane / 4, 2 * (lane % 4));
    let of_a = [group, group + 8].map(|row| pack(a[row * 8 + pair], a[row * 8 + pair + 1]));
    let of_b = [pack(b[pair * 8 + group], b[(pair + 1) * 8 + group])];
    let sums = unsafe { mma_f16(of_a, of_b, [0.0; 4]) };
    for (i, sum) in sums.into_iter().enumerate() {
        unsafe { *c.add((group + i / 2 * 8) * 8 + pair + i % 2) = sum };
    }
}
