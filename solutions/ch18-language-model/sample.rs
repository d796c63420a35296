//! This is a reduction whose values are pairs: a score, and the token that has it. Each thread
//! finds the best of its own tokens, and then the block halves its 1,024 candidates ten times.
//!
//! The tie must be settled by the tokens' numbers, and not by the threads': thread 3 has token
//! 1,027, which comes after thread 9's token 9. A thread with no token offers −∞, since a 0 would
//! beat a row of negative logits.
//!
//! The choice is made on the device, so four bytes go back to the host, and not every logit.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};

/// The threads in the block.
const THREADS: usize = 1024;

/// A token, and its logit with the noise added.
#[derive(Clone, Copy)]
struct Candidate {
    score: f32,
    token: u32,
}

/// Writes the token whose logit, plus `temperature` times its noise, is the greatest.
///
/// # Safety
/// Launch one block of `THREADS`, along x. `token` must have room for one number.
#[kernel]
pub unsafe fn sample(logits: &[f32], noise: &[f32], temperature: f32, token: *mut u32) {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[Candidate; THREADS]> = MaybeUninit::uninit();
    // Read and write through this, as in `unsafe { (*slots)[thread] }`.
    let slots = (&raw mut SLOTS).cast::<[Candidate; THREADS]>();
    let thread = thread::thread_idx_x() as usize;

    // This thread's tokens come in rising order, so the first of equal scores stays.
    let mut best = Candidate { score: f32::NEG_INFINITY, token: u32::MAX };
    for i in (thread..logits.len()).step_by(THREADS) {
        let score = logits[i] + temperature * noise[i];
        if score > best.score {
            best = Candidate { score, token: i as u32 };
        }
    }
    unsafe { (*slots)[thread] = best };
    thread::sync_threads();

    // In each round, the lower half of those that are left takes on the upper half.
    let mut half = THREADS / 2;
    while half > 0 {
        if thread < half {
            let rival = unsafe { (*slots)[thread + half] };
            let wins_a_tie = rival.score == best.score && rival.token < best.token;
            if rival.score > best.score || wins_a_tie {
                best = rival;
                unsafe { (*slots)[thread] = best };
            }
        }
        thread::sync_threads();
        half /= 2;
    }

    if thread == 0 {
        unsafe { *token = best.token };
    }
}
