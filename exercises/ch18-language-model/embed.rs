//! A model's first step turns each token into a row of numbers, its *embedding*. `table` has a row
//! of `width` numbers for every token that the model knows. Make row `i` of `output` a copy of the
//! row that `tokens[i]` names, widened to `f32`. A token may come more than once.
//!
//! There is a thread for each number of the output, rounded up to blocks of 256. Have neighbouring
//! threads write neighbouring numbers.
//!
//! With a width of 2, the table `[1, 2, 3, 4, 5, 6]` and the tokens `[2, 0, 2]` give
//! `[5, 6, 1, 2, 5, 6]`.
//!
//! Once it passes, the model uses your kernel when you run this:
//!
//! ```sh
//! cargo run -p ch18-language-model -- --yours --prompt "Why is the sky blue?"
//! ```

use cuda_std::{bf16, kernel, thread};

/// A `bf16` is the top half of an `f32`.
#[inline(always)]
fn widen(number: bf16) -> f32 {
    f32::from_bits(u32::from(number.to_bits()) << 16)
}

/// Copies each token's row of the table to the output.
///
/// # Safety
/// Launch a thread for each number of `output` along x. It must have a row of `width` for each token.
#[kernel]
pub unsafe fn embed(table: &[bf16], tokens: &[u32], width: u32, output: *mut f32) {
    let i = thread::index_1d() as usize;
    let width = width as usize;

    // TODO: find this thread's token and column, if it has any, and copy one number.
}
