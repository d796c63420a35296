//! Give a looping sound four times as many samples. Each sample `i` becomes four outputs, called
//! its *phases*. All four are weighted sums of the same window, from sample `i - 1` to sample
//! `i + 2`, and each phase has its own row of `WEIGHTS`. The check fills that table. The sound is a
//! loop, so its last sample comes before its first. There is a thread for each sample.
//!
//! As given, the kernel is right, but neighbouring lanes make different phases. So a warp asks
//! constant memory for four addresses at once, and is served in four turns. Share out the work so
//! that each request to constant memory has one address.
//!
//! With weights that draw straight lines, `[0, 8]` becomes `[0, 2, 4, 6, 8, 6, 4, 2]`.

use cuda_std::{address_space, kernel, thread};

/// The outputs for each sample.
const PHASES: usize = 4;
/// The samples in a window.
const TAPS: usize = 4;

/// A row for each phase.
#[address_space(constant)]
static mut WEIGHTS: [[f32; TAPS]; PHASES] = [[0.0; TAPS]; PHASES];

/// The samples from the one before `sound[i]` to the second after it, round the loop.
fn window_of(sound: &[f32], i: usize) -> [f32; TAPS] {
    let last = sound.len() - 1;
    let mut at = if i == 0 { last } else { i - 1 };
    let mut window = [0.0; TAPS];
    for tap in 0..TAPS {
        window[tap] = sound[at];
        at = if at == last { 0 } else { at + 1 };
    }
    window
}

/// Writes `PHASES` outputs for each sample.
///
/// # Safety
/// Launch along x. `output` must have room for `PHASES * sound.len()` numbers.
#[kernel]
pub unsafe fn upsample(sound: &[f32], output: *mut f32) {
    let first = thread::index_1d() as usize;
    let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;

    // TODO: have all the lanes of a warp work on the same phase at the same time.
    for at in (first..PHASES * sound.len()).step_by(threads) {
        let i = at / PHASES;
        let phase = at % PHASES;
        let window = window_of(sound, i);
        let mut sum = 0.0;
        for tap in 0..TAPS {
            let weight = unsafe { WEIGHTS[phase][tap] };
            sum += weight * window[tap];
        }
        unsafe { *output.add(at) = sum };
    }
}
