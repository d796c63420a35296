//! The game sounds as if it must be played in order, but each turn depends only on its own
//! number. There is no input at all: the thread's index is the data. With no slice to ask, the
//! length has to be a parameter.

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
    let i = thread::index_1d() as usize;
    if i < len {
        let number = i as i32 + 1;
        // A remainder of 0 means a multiple. The first line that fits is the one taken.
        let answer = match (number % 3, number % 5) {
            (0, 0) => FIZZ_BUZZ,
            (0, _) => FIZZ,
            (_, 0) => BUZZ,
            _ => number,
        };
        unsafe { *said.add(i) = answer };
    }
}
