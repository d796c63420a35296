//! For chapter 13's quiz: summaries that are combined in the wrong way.

use cuda_std::kernel;

/// Takes the mean of the workers' means, which is not the mean of their numbers.
///
/// # Safety
/// Launch one thread. `mean` must point to room for a number.
// ANCHOR: combine
#[kernel]
pub unsafe fn combine(sums: &[f32], counts: &[f32], mean: *mut f32) {
    let workers = sums.len().min(counts.len());
    let mut total = 0.0;
    for worker in 0..workers {
        total += sums[worker] / counts[worker];
    }
    unsafe { *mean = total / sums.len() as f32 };
}
// ANCHOR_END: combine
