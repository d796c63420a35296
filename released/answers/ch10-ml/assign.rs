//! Each thread keeps its best centre so far in registers, and writes once. Many threads choose the
//! same centre, so the count needs an atomic. `<` keeps the first of equals, where `<=` would keep
//! the last.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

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
    let Some([x, y]) = points.get(i) else { return };
    let (mut best, mut least) = (0, i32::MAX);
    for (number, [cx, cy]) in centres.iter().enumerate() {
        let distance = (x - cx) * (x - cx) + (y - cy) * (y - cy);
        if distance < least {
            (best, least) = (number, distance);
        }
    }
    unsafe { *nearest.add(i) = best as u32 };
    counts[best].fetch_add(1, Relaxed);
}
