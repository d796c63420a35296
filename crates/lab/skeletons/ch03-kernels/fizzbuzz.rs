//! FizzBuzz is a counting game. Players count up from 1, but say "Fizz" in place of a multiple of 3,
//! "Buzz" in place of a multiple of 5, and "FizzBuzz" in place of a multiple of both.
//!
//! Write the first `len` things said into `said`, one a thread, with the constants below for the
//! words. Element 0 is for the number 1.
//!
//! With `len` = 6, `said` is `[1, 2, FIZZ, 4, BUZZ, FIZZ]`. Element 14 would be `FIZZ_BUZZ`.

use cuda_std::{kernel, thread};

// The words are negative, so that none can be taken for a number in the count.
const FIZZ: i32 = -1;
const BUZZ: i32 = -2;
const FIZZ_BUZZ: i32 = -3;

/// Writes what is said on each turn of the game, with a thread for each turn.
///
/// # Safety
/// `said` must have room for `len` numbers.
#[kernel]
pub unsafe fn fizzbuzz(said: *mut i32, len: usize) {
    // TODO: work out what this thread says.
}
