//! Convert temperatures from Celsius to Fahrenheit: multiply by 1.8, then add 32. Each thread
//! converts one.
//!
//! `[0.0, 37.0, 100.0]` becomes `[32.0, 98.6, 212.0]`.

use cuda_std::{kernel, thread};

/// Converts each temperature, with a thread for each.
///
/// # Safety
/// `fahrenheit` must have room for `celsius.len()` numbers.
#[kernel]
pub unsafe fn map(celsius: &[f32], fahrenheit: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < celsius.len() {
        // TODO: convert element `i`, and write it to element `i` of `fahrenheit`.
    }
}
