//! The arithmetic that the plain kernels and the fused ones share.

#![allow(dead_code)]

use super::running::exp;
use cuda_std::thread;

/// This thread's number in a grid along x.
#[inline(always)]
pub fn index() -> usize {
    let block_start = thread::block_idx_x() as usize * thread::block_dim_x() as usize;
    block_start + thread::thread_idx_x() as usize
}

// ANCHOR: rotated
/// The point (x, y), turned anticlockwise by an angle.
#[inline(always)]
pub fn rotated([x, y]: [f32; 2], cosine: f32, sine: f32) -> [f32; 2] {
    [x * cosine - y * sine, x * sine + y * cosine]
}
// ANCHOR_END: rotated

// ANCHOR: gated
/// SwiGLU: `up`, let through as far as the `gate` is open.
#[inline(always)]
pub fn gated([gate, up]: [f32; 2]) -> f32 {
    let silu = gate / (1.0 + exp(-gate));
    silu * up
}
// ANCHOR_END: gated
