//! This is the body of a `for` loop, and the launch is the loop. `add(i)` moves the pointer on by
//! `i` numbers. No two threads have the same `i`, so no two write to the same place.

use cuda_std::{kernel, thread};

/// Converts each temperature, with a thread for each.
///
/// # Safety
/// `fahrenheit` must have room for `celsius.len()` numbers.
#[kernel]
pub unsafe fn map(celsius: &[f32], fahrenheit: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < celsius.len() {
        unsafe { *fahrenheit.add(i) = celsius[i] * 1.8 + 32.0 };
    }
}
