//! Throw `darts` darts at a square of side 1. Dart number `n` lands at x = `uniform(2 * n)` and
//! y = `uniform(2 * n + 1)`, and hits if `x * x + y * y < 1.0`. Add the hits to `hits[0]`. Four times
//! their share is about π.
//!
//! There may be far fewer threads than darts. Each thread may make at most one atomic.
//!
//! A million darts give about 785,000 hits.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// Random number `n`, in [0, 1). It has 12 bits, so that the squares are exact.
fn uniform(n: u32) -> f32 {
    let bits = n.wrapping_add(1).wrapping_mul(0x9e37_79b9);
    let bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    ((bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35) >> 20) as f32 / 4096.0
}

/// # Safety
/// Launch along x only.
#[kernel]
pub unsafe fn monte_carlo(darts: u32, hits: &[AtomicU32]) {
    // TODO: throw this thread's share of the darts, and hand in its count.
}
