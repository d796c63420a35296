//! NaNs and infinities. A comment `// <name>` marks a line that a finding must name.

#![allow(unsafe_op_in_unsafe_fn)]

#[path = "common/shared.rs"]
mod shared;

use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{GpuFloat, bf16, f16, kernel, thread};
use kernel_support::warp;
use shared::shared;

#[kernel]
pub unsafe fn share(x: &[f32], out: *mut f32) {
    let power = GpuFloat::exp(x[0]); // <overflow>
    *out = power / (power + 1.0);
}

/// The infinity does no harm here.
#[kernel]
pub unsafe fn sigmoid(x: &[f32], out: *mut f32) {
    *out = 1.0 / (1.0 + GpuFloat::exp(-x[0]));
}

#[kernel]
pub unsafe fn difference(x: &[f32], out: *mut f32) {
    let harmless = 1.0 / (1.0 / x[2]);
    *out = x[0] - x[1] + harmless; // <difference>
}

#[inline(never)]
fn second(pair: [f32; 2]) -> f32 {
    core::hint::black_box(pair)[1]
}

/// By way of a call, the stack, a shuffle, shared memory and an atomic.
#[kernel]
pub unsafe fn journey(x: &[f32], out: *mut f32) {
    let (t, tile) = (thread::thread_idx_x() as usize, shared!(TILE: [f32; 32]));
    let ratio = 2.0 * x[t] / x[t]; // <journey>
    *tile.add(t) = warp::shuffle_xor(u32::MAX, second([1.0, ratio]), 1);
    thread::sync_threads();
    if t == 7 {
        (*out.cast::<AtomicF32>()).fetch_add(*tile.add(1), Relaxed);
    }
}

#[kernel]
pub unsafe fn narrowed(x: &[f32], out: *mut f16) {
    *out = f16::from_f32(x[0]); // <narrowed>
}

#[kernel]
pub unsafe fn logarithm(x: &[f32], out: *mut bf16) {
    let logarithm = GpuFloat::ln(x[0]); // <logarithm>
    *out = bf16::from_f32(logarithm);
}

#[repr(C)]
pub struct Summary {
    count: u32,
    mean: f64,
}

#[kernel]
pub unsafe fn in_a_struct(sum: f64, count: u32, out: *mut Summary) {
    let mean = sum / f64::from(count); // <in_a_struct>
    *out = Summary { count, mean };
}

#[kernel]
pub unsafe fn replaced(x: &[f32], out: *mut f32) {
    *out = 2.0 * x[0] / x[0];
    if (*out).is_nan() {
        *out = f32::NEG_INFINITY;
    }
}

#[kernel]
pub unsafe fn as_bits(x: &[f32], out: *mut u32) {
    *out = (1.0 / x[0]).to_bits();
}
