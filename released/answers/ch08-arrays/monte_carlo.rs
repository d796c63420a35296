//! As arrays, this would be two lists of random numbers and three more of steps: 20 bytes or more for
//! each dart. Here no dart touches memory at all. Each is made from its own number, so no thread waits
//! for another's random numbers, and any launch gives the same count.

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
    let (threads, mut mine) = (thread::grid_dim_x() * thread::block_dim_x(), 0);
    for n in (thread::index_1d()..darts).step_by(threads as usize) {
        let (x, y) = (uniform(2 * n), uniform(2 * n + 1));
        mine += u32::from(x * x + y * y < 1.0);
    }
    hits[0].fetch_add(mine, Relaxed);
}
