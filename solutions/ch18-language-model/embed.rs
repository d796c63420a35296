//! A thread works back from its place in the output: the quotient says which token, and the
//! remainder which column. Tokens jump about the table, but within a row neighbouring threads read
//! and write neighbours, so both are coalesced. A thread for each token would leave one thread to
//! do everything while the model writes, since it then has one new token at a time.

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

    let row = i / width;
    let column = i % width;
    if row < tokens.len() {
        let token = tokens[row] as usize;
        let number = table[token * width + column];
        unsafe { *output.add(i) = widen(number) };
    }
}
