//! Points and centres are places on a map. (The centres are k-means' *centroids*, one for each
//! cluster.) For each point, write the number of its nearest centre, and add 1 to that centre's
//! count. Of two centres that are equally near, take the first.
//!
//! For the points `[[0, 0], [9, 9], [1, 0]]` and the centres `[[0, 1], [8, 8]]`, `nearest` is
//! `[0, 1, 0]` and `counts` is `[2, 1]`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// Writes the number of each point's nearest centre, and counts each centre's points.
///
/// # Safety
/// Launch along x only. `nearest` must have room for a number for each point.
#[kernel]
pub unsafe fn assign(
    points: &[[i32; 2]],
    centres: &[[i32; 2]],
    nearest: *mut u32,
    counts: &[AtomicU32],
) {
    let i = thread::index_1d() as usize;
    if i >= points.len() {
        return;
    }
    let [x, y] = points[i];

    // TODO: find the nearest centre, write its number, and count it.
}
