//! The task speaks of where each sample goes, but a thread that added its sample into several
//! outputs would race with the others. So each thread asks where its own output comes from.
//!
//! A tap can miss the sound at either end: before it has started, and after it is over. The first
//! test also keeps the subtraction from going below zero.
//!
//! The taps are far apart, but the loads are still coalesced. On any one turn of the loop,
//! neighbouring threads read neighbouring samples.

use cuda_std::{kernel, thread};

/// Writes the sum of the delayed copies of `sound`.
///
/// # Safety
/// Launch along x. `output` must have room for `len` numbers.
#[kernel]
pub unsafe fn echo(sound: &[f32], gains: &[f32], delay: usize, output: *mut f32, len: usize) {
    let i = thread::index_1d() as usize;
    if i >= len {
        return;
    }

    let mut sum = 0.0;
    for tap in 0..gains.len() {
        let lag = tap * delay;
        let has_started = i >= lag;
        if has_started && i - lag < sound.len() {
            sum += gains[tap] * sound[i - lag];
        }
    }
    unsafe { *output.add(i) = sum };
}
