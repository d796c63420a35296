//! Throw `darts` darts at a square of side 1. Dart number `n` lands at x = `uniform(2 * n)` and
//! y = `uniform(2 * n + 1)`, and hits if `x * x + y * y < 1.0`. Add the hits to `hits[0]`. Four times
//! their share is about π.
//!
//! There may be far fewer threads than darts. Each thread may make at most one atomic.
//!
//! A million darts give about 785,000 hits.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// Large odd numbers. Multiplying by one carries each bit into those above it.
const MIXERS: [u32; 3] = [0x9e37_79b9, 0x85eb_ca6b, 0xc2b2_ae35];
/// A random number has only this many bits, so that its square is exact in an `f32`.
const BITS: u32 = 12;

/// Random number `n`, which is at least 0 and less than 1.
fn uniform(n: u32) -> f32 {
    // Scramble `n`. Each shift and exclusive or, `^`, carries the high bits back down.
    let mut bits = n.wrapping_add(1).wrapping_mul(MIXERS[0]);
    bits ^= bits >> 16;
    bits = bits.wrapping_mul(MIXERS[1]);
    bits ^= bits >> 13;
    bits = bits.wrapping_mul(MIXERS[2]);

    let top_bits = bits >> (u32::BITS - BITS);
    top_bits as f32 / (1 << BITS) as f32
}

/// Throws so many `darts`, and adds the number that hit to `hits[0]`.
///
/// # Safety
/// Launch along x only.
#[kernel]
pub unsafe fn monte_carlo(darts: u32, hits: &[AtomicU32]) {
    // TODO: throw this thread's share of the darts, and hand in its count.
}
