//! A table in constant memory.

// ANCHOR: smooth
use cuda_std::{address_space, kernel, thread};

const TAPS: usize = 4;

#[address_space(constant)]
static mut WEIGHTS: [f32; TAPS] = [0.0; TAPS];

/// Gives a weighted sum of each run of `TAPS` samples.
///
/// # Safety
/// Launch along x only. `smoothed` needs room for `samples.len() - TAPS + 1` numbers.
#[kernel]
pub unsafe fn smooth(samples: &[f32], smoothed: *mut f32) {
    let i = thread::index_1d() as usize;
    if i + TAPS <= samples.len() {
        let mut sum = 0.0;
        for tap in 0..TAPS {
            let weight = unsafe { WEIGHTS[tap] };
            sum += weight * samples[i + tap];
        }
        unsafe { *smoothed.add(i) = sum };
    }
}
// ANCHOR_END: smooth

// ANCHOR: repeat
/// Fills a list with the weights, over and over.
///
/// # Safety
/// Launch along x only. `repeated` needs room for one number a thread.
#[kernel]
pub unsafe fn repeat(repeated: *mut f32) {
    let i = thread::index_1d() as usize;
    unsafe { *repeated.add(i) = WEIGHTS[i % TAPS] };
}
// ANCHOR_END: repeat
