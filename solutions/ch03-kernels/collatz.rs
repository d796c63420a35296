//! A thread can loop for as long as it needs, whatever its neighbours do. The walk from 159,487
//! climbs past what a `u32` holds, and on a GPU that would wrap round in silence, so the number is
//! kept in a `u64`.

use cuda_std::{kernel, thread};

/// Counts the steps from each start down to 1, with a thread for each.
///
/// # Safety
/// `steps` must have room for `starts.len()` numbers.
#[kernel]
pub unsafe fn collatz(starts: &[u32], steps: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < starts.len() {
        let mut number = u64::from(starts[i]);
        let mut count = 0;
        while number != 1 {
            if number.is_multiple_of(2) {
                number /= 2;
            } else {
                number = 3 * number + 1;
            }
            count += 1;
        }
        unsafe { *steps.add(i) = count };
    }
}
