//! Moving elements to places that a scan has worked out: filtering, and sorting a bit at a time.

use cuda_std::{kernel, thread};

// ANCHOR: mark
/// Writes 1 for each number above `limit`, and 0 for the rest.
///
/// # Safety
/// Launch a thread for each number, along x. `marks` must be as long as `input`.
#[kernel]
pub unsafe fn mark_above(input: &[f32], limit: f32, marks: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        unsafe { *marks.add(i) = u32::from(input[i] > limit) };
    }
}
// ANCHOR_END: mark

// ANCHOR: scatter
/// Copies each marked number to its place.
///
/// # Safety
/// Launch a thread for each number, along x. `places` must be the exclusive scan of `marks`, and
/// `kept` must have room for all the marked numbers.
#[kernel]
pub unsafe fn scatter(input: &[f32], marks: &[u32], places: &[u32], kept: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < input.len() && marks[i] == 1 {
        let number = input[i];
        let place = places[i] as usize;
        unsafe { *kept.add(place) = number };
    }
}
// ANCHOR_END: scatter

// ANCHOR: split
// ANCHOR: mark_bit
/// Writes bit number `bit` of each key.
///
/// # Safety
/// Launch a thread for each key, along x. `ones` must be as long as `keys`.
#[kernel]
pub unsafe fn mark_bit(keys: &[u32], bit: u32, ones: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < keys.len() {
        unsafe { *ones.add(i) = (keys[i] >> bit) & 1 };
    }
}
// ANCHOR_END: mark_bit

// ANCHOR: move_keys
/// Moves the keys marked 0 to the front and those marked 1 to the back, each in the order they had.
///
/// # Safety
/// Launch a thread for each key, along x. `ones` must hold a 0 or a 1 for each key, `ones_before`
/// must be its exclusive scan, and `output` must be as long as `keys`.
#[kernel]
pub unsafe fn split(keys: &[u32], ones: &[u32], ones_before: &[u32], output: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < keys.len() {
        // The keys with a 1 start where those with a 0 end.
        let last = keys.len() - 1;
        let all_ones = (ones_before[last] + ones[last]) as usize;
        let zeros = keys.len() - all_ones;

        // Of the `i` keys before this one, `before` have a 1, and the rest have a 0.
        let before = ones_before[i] as usize;
        let place = if ones[i] == 0 { i - before } else { zeros + before };
        unsafe { *output.add(place) = keys[i] };
    }
}
// ANCHOR_END: move_keys
// ANCHOR_END: split
