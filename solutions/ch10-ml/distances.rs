//! With a column for each point, the 32 lanes of a warp read 32 neighbouring numbers at each step,
//! so the loads coalesce. They all read the same number of `query`, which costs one sector. No
//! square root is needed: it would not change which point is nearest.

use cuda_std::{kernel, thread};

/// Writes the squared distance from `query` to each point, with a thread for each.
///
/// # Safety
/// Launch along x only. `output` must have room for `n` numbers.
#[kernel]
pub unsafe fn distances(query: &[f32], points: &[f32], output: *mut f32, n: usize) {
    let i = thread::index_1d() as usize;
    if i < n {
        let mut sum = 0.0;
        for (feature, wanted) in query.iter().enumerate() {
            let gap = wanted - points[feature * n + i];
            sum += gap * gap;
        }
        unsafe { *output.add(i) = sum };
    }
}
