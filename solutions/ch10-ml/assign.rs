//! Each thread keeps its best centre so far in registers, and writes once. Many threads choose the
//! same centre, so the count needs an atomic. `<` keeps the first of equals, where `<=` would keep
//! the last.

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

    let mut best_cluster = 0;
    let mut best_distance = i32::MAX;
    for (cluster, centre) in centres.iter().enumerate() {
        // The squared distance will do, since it puts the centres in the same order.
        let gap_x = x - centre[0];
        let gap_y = y - centre[1];
        let distance = gap_x * gap_x + gap_y * gap_y;
        if distance < best_distance {
            best_cluster = cluster;
            best_distance = distance;
        }
    }

    unsafe { *nearest.add(i) = best_cluster as u32 };
    counts[best_cluster].fetch_add(1, Relaxed);
}
