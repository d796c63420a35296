//! As arrays, this would be two lists of random numbers and three more of steps: 20 bytes or more for
//! each dart. Here no dart touches memory at all. Each is made from its own number, so no thread waits
//! for another's random numbers, and any launch gives the same count.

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
    // The stride is the number of threads in the whole grid.
    let stride = thread::grid_dim_x() * thread::block_dim_x();
    let first = thread::index_1d();

    let mut own_hits = 0;
    for n in (first..darts).step_by(stride as usize) {
        let x = uniform(2 * n);
        let y = uniform(2 * n + 1);
        let is_hit = x * x + y * y < 1.0;
        own_hits += u32::from(is_hit);
    }
    hits[0].fetch_add(own_hits, Relaxed);
}
