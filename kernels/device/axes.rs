//! Sums along an axis. Whatever its shape, the array is seen as `before`×`axis`×`after`.

#![allow(clippy::missing_safety_doc)]

use core::array::from_fn;
use cuda_std::{kernel, thread};

// ANCHOR: shorten
/// How many loads a thread asks for before it waits for any.
const AT_ONCE: usize = 4;

/// Shortens the axis to `parts`: each thread adds up every `parts`th element along it.
/// Neighbouring threads differ in `after`, or else in the part, so either way loads coalesce.
///
/// # Safety
/// Launch a thread for each of the `len` elements of `output`, which is `before`×`parts`×`after`.
#[inline(always)]
unsafe fn shorten<T: Copy + Into<f64>, U>(
    input: &[T],
    (output, len): (*mut U, u32),
    [axis, parts, after]: [u32; 3],
    finish: impl Fn(f64) -> U,
) {
    let i = thread::index_1d();
    if i < len {
        let (before, own) = (i / after / parts, i % (parts * after));
        let slice = axis as usize * after as usize;
        let numbers = &input[before as usize * slice..][..slice];
        let (mut at, step, mut sum) = (own as usize, (parts * after) as usize, 0.0);
        while at + (AT_ONCE - 1) * step < slice {
            // SAFETY: the loop's test covers the last of these.
            let batch: [T; AT_ONCE] = from_fn(|k| unsafe { *numbers.get_unchecked(at + k * step) });
            for number in batch {
                sum += number.into();
            }
            at += AT_ONCE * step;
        }
        while at < slice {
            sum += numbers[at].into();
            at += step;
        }
        unsafe { *output.add(i as usize) = finish(sum) };
    }
}
// ANCHOR_END: shorten

#[kernel]
pub unsafe fn first(input: &[f32], output: *mut f64, len: u32, axis: u32, parts: u32, after: u32) {
    unsafe { shorten(input, (output, len), [axis, parts, after], |sum| sum) }
}

#[kernel]
pub unsafe fn again(input: &[f64], output: *mut f64, len: u32, axis: u32, parts: u32, after: u32) {
    unsafe { shorten(input, (output, len), [axis, parts, after], |sum| sum) }
}

#[kernel]
pub unsafe fn last(input: &[f64], output: *mut f32, len: u32, axis: u32, after: u32, divisor: f64) {
    unsafe { shorten(input, (output, len), [axis, 1, after], |sum| (sum / divisor) as f32) }
}
