//! A model's last step gives every token a logit, and one token must be drawn by their softmax. The
//! *Gumbel-max trick* does that with no softmax at all: add the right kind of random noise to each
//! logit, and take the greatest. The noise is given.
//!
//! Write to `token` the `i` for which `logits[i] + temperature * noise[i]` is greatest. A tie goes
//! to the lowest `i`. There is one block of 1,024 threads. There may be 1 logit, or 49,152, or
//! more, and all may be negative. They are finite.
//!
//! The logits `[-1, -3, -2]` with the noise `[0, 3, 2]` give token 0 at a temperature of 0, and
//! token 1 at a temperature of 1, where it ties with token 2.
//!
//! Once it passes, the model uses your kernel when you run this:
//!
//! ```sh
//! cargo run -p ch18-language-model -- --yours --prompt "Why is the sky blue?"
//! ```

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

    // TODO: find the best of this thread's tokens, and then the best of the block's.
}
