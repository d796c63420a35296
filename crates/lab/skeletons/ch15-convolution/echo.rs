//! Add echoes to a sound. The sound is heard once for each of the `gains`: copy number `k` starts
//! `k * delay` samples late, and is multiplied by `gains[k]`. The output is the sum of the copies.
//!
//! It is a filter that looks only backwards, which is called *causal*, and whose taps are `delay`
//! apart, which is its *dilation*. There is silence before the sound and after it. The output goes
//! on until the last copy ends, so it can be longer than the sound. There is a thread for each of
//! its `len` samples.
//!
//! `[8, 4, 2]` with gains of `[1, 0.5]` and a delay of 2 becomes `[8, 4, 6, 2, 1]`.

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

    // TODO: add up what each copy is playing at moment `i`.
    let sum = 0.0;
    unsafe { *output.add(i) = sum };
}
