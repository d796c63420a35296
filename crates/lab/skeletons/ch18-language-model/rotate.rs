//! A model tells attention where a token stands by turning its queries and its keys. `heads` starts
//! with `count` heads, one after another. Each head is a row of pairs of neighbours, with a pair
//! for each angle. Take pair `i` of every head as a point `(x, y)`, and turn it, in place, by angle
//! `i`:
//!
//! ```text
//! new x = x * cosines[i] - y * sines[i]
//! new y = x * sines[i] + y * cosines[i]
//! ```
//!
//! There is a thread for each pair, rounded up to blocks of 256. The token's values may lie just
//! after the heads, and must not change.
//!
//! With cosines of `[0, 1]` and sines of `[1, 0]`, the two heads `[1, 2, 3, 4, 5, 6, 7, 8]` become
//! `[-2, 1, 3, 4, -6, 5, 7, 8]`.
//!
//! Once it passes, the model uses your kernel when you run this:
//!
//! ```sh
//! cargo run -p ch18-language-model -- --yours --prompt "Why is the sky blue?"
//! ```

use cuda_std::{kernel, thread};

/// Turns pair `i` of each of `count` heads by angle `i`.
///
/// # Safety
/// Launch a thread for each pair, along x. `heads` must hold them all.
#[kernel]
pub unsafe fn rotate(heads: *mut f32, count: u32, cosines: &[f32], sines: &[f32]) {
    let pair = thread::index_1d() as usize;

    // TODO: find this pair's head and angle, and turn it if it is in one of the heads.
}
