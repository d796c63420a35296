//! Each new number needs both of the old ones. So one thread owns the whole pair, and reads both
//! before it writes either. With a thread for each number, working in place would be a race.
//!
//! A raw pointer has no length, and what follows the heads is good memory, so nothing but the guard
//! on `count` keeps the spare threads from turning the values too.

use cuda_std::{kernel, thread};

/// Turns pair `i` of each of `count` heads by angle `i`.
///
/// # Safety
/// Launch a thread for each pair, along x. `heads` must hold them all.
#[kernel]
pub unsafe fn rotate(heads: *mut f32, count: u32, cosines: &[f32], sines: &[f32]) {
    let pair = thread::index_1d() as usize;

    let head = pair / cosines.len();
    let angle = pair % cosines.len();
    if head >= count as usize {
        return;
    }
    let cosine = cosines[angle];
    let sine = sines[angle];

    let x = unsafe { *heads.add(2 * pair) };
    let y = unsafe { *heads.add(2 * pair + 1) };
    unsafe { *heads.add(2 * pair) = x * cosine - y * sine };
    unsafe { *heads.add(2 * pair + 1) = x * sine + y * cosine };
}
