//! Points whose type is larger than their numbers, and the same points with no gap.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
#[repr(C, align(16))]
pub struct Aligned {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// # Safety
/// Launch one thread for each point. `heights` must be as long as `points`.
#[kernel]
pub unsafe fn heights_with_gaps(points: &[Aligned], heights: *mut f32) {
    let i = thread::index_1d() as usize;
    unsafe { *heights.add(i) = points[i].z };
}
// ANCHOR_END: wrong

// ANCHOR: mended
#[repr(C)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}
// ANCHOR_END: mended

/// # Safety
/// Launch one thread for each point. `heights` must be as long as `points`.
#[kernel]
pub unsafe fn heights(points: &[Point], heights: *mut f32) {
    let i = thread::index_1d() as usize;
    unsafe { *heights.add(i) = points[i].z };
}
