//! Constant memory is quick when the index into it is the same in every lane. A loop's counter is,
//! and anything worked out from the thread's number usually is not. So the phase becomes a loop,
//! and each thread makes all four outputs of its own sample.
//!
//! Those four have the same window, so the thread also reads it once and not four times. The price
//! is that neighbouring lanes now store four numbers apart. One wide store would mend that.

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
    let i = thread::index_1d() as usize;
    if i >= sound.len() {
        return;
    }

    let window = window_of(sound, i);
    for phase in 0..PHASES {
        let mut sum = 0.0;
        for tap in 0..TAPS {
            let weight = unsafe { WEIGHTS[phase][tap] };
            sum += weight * window[tap];
        }
        let at = i * PHASES + phase;
        unsafe { *output.add(at) = sum };
    }
}
