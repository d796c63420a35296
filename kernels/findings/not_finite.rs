//! The `not-finite` finding: the mean of nothing.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
/// Gives each player's mean score, as a percentage.
///
/// # Safety
/// Launch one thread for each player. `percentages` must be as long as `points`.
#[kernel]
pub unsafe fn rate_everyone(points: &[f32], games: &[u32], percentages: *mut f32) {
    let i = thread::index_1d() as usize;
    let mean = points[i] / games[i] as f32;
    let percentage = 100.0 * mean;
    unsafe { *percentages.add(i) = percentage };
}
// ANCHOR_END: wrong

/// The same, with 0 for a player who has not played.
///
/// # Safety
/// Launch one thread for each player. `percentages` must be as long as `points`.
#[kernel]
pub unsafe fn rate(points: &[f32], games: &[u32], percentages: *mut f32) {
    let i = thread::index_1d() as usize;
    // ANCHOR: mended
    let mean = if games[i] == 0 { 0.0 } else { points[i] / games[i] as f32 };
    // ANCHOR_END: mended
    let percentage = 100.0 * mean;
    unsafe { *percentages.add(i) = percentage };
}
