//! Every operation on `f16` and `bf16`, for the oldest cards.

use cuda_std::{bf16, f16, kernel, thread};
use kernel_support::for_types;
use kernel_support::half::{Pair, mul_add};

/// Each `x`, as an `f32` and as an `f64`.
#[for_types(f16, bf16)]
#[kernel]
pub unsafe fn widen<T>(x: &[T], out: *mut [u64; 2]) {
    let i = thread::index_1d() as usize;
    if i < x.len() {
        unsafe { *out.add(i) = [x[i].to_f32().to_bits().into(), x[i].to_f64().to_bits()] };
    }
}

/// Each `x` rounded: directly; from an `f32`; and negated, in a pair with its neighbour.
#[for_types(f16, bf16)]
#[kernel]
pub unsafe fn narrow<T>(x: &[f64], out: *mut [T; 4]) {
    let i = thread::index_1d() as usize;
    if i < x.len() {
        let single = x[i] as f32;
        let Pair([first, second]) = Pair::from_f32([-single, x[i ^ 1] as f32]);
        unsafe { *out.add(i) = [T::from_f64(x[i]), T::from_f32(single), first, second] };
    }
}

#[for_types(f16, bf16)]
#[kernel]
pub unsafe fn singly<T>(operands: &[[T; 3]], out: *mut [T; 6]) {
    let i = thread::index_1d() as usize;
    if i < operands.len() {
        let [a, b, c] = operands[i];
        let mut order = 0;
        for holds in [a < b, a <= b, a == b, a >= b, a > b] {
            order = 2 * order + u16::from(holds);
        }
        unsafe {
            *out.add(i) = [a + b, a - b, a * b, mul_add(a, b, c), a / b, T::from_bits(order)]
        };
    }
}

#[for_types(f16, bf16)]
#[kernel]
pub unsafe fn in_pairs<T>(operands: &[[Pair<T>; 3]], out: *mut [Pair<T>; 4]) {
    let i = thread::index_1d() as usize;
    if i < operands.len() {
        let [a, b, c] = operands[i];
        unsafe { *out.add(i) = [a + b, a - b, a * b, a.mul_add(b, c)] };
    }
}
