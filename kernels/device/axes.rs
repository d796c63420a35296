//! Sums along an axis. Whatever its shape, the array is seen as `before`×`axis`×`after`.

use cuda_std::{kernel, thread};

// ANCHOR: shorten
/// How many loads a thread asks for before it waits for any.
const AT_ONCE: usize = 4;

/// Shortens the axis to `parts`: each thread adds up every `parts`th element along it.
/// Neighbouring threads differ in `after`, or else in the part, so either way loads coalesce.
///
/// # Safety
/// Launch along x only, with a thread for each of the `len` elements of `output`, which is
/// `before`×`parts`×`after`. `input` is `before`×`axis`×`after`.
#[inline(always)]
unsafe fn shorten<T: Copy + Default + Into<f64>, U>(
    input: &[T],
    output: *mut U,
    len: u32,
    axis: u32,
    parts: u32,
    after: u32,
    finish: impl Fn(f64) -> U,
) {
    let i = thread::index_1d();
    if i < len {
        // ANCHOR: place
        // The input is a run of `axis * after` numbers for each value of `before`.
        let before = i / after / parts;
        // So many threads share each run, and this is thread number `own` among them.
        let sharers = parts * after;
        let own = i % sharers;
        let run_len = axis as usize * after as usize;
        let run_start = before as usize * run_len;
        let numbers = &input[run_start..][..run_len];
        // They take the run's numbers in turn.
        let mut at = own as usize;
        let step = sharers as usize;
        // ANCHOR_END: place

        // ANCHOR: loops
        let mut sum = 0.0;
        // While this thread has four numbers left, ask for all four before adding any.
        while at + (AT_ONCE - 1) * step < run_len {
            let mut batch = [T::default(); AT_ONCE];
            for k in 0..AT_ONCE {
                // SAFETY: the loop's test covers the last of these.
                batch[k] = unsafe { *numbers.get_unchecked(at + k * step) };
            }
            for k in 0..AT_ONCE {
                sum += batch[k].into();
            }
            at += AT_ONCE * step;
        }
        // Add what is left, one number at a time.
        while at < run_len {
            sum += numbers[at].into();
            at += step;
        }
        unsafe { *output.add(i as usize) = finish(sum) };
        // ANCHOR_END: loops
    }
}
// ANCHOR_END: shorten

// ANCHOR: first
/// The first launch: from the array's own numbers to `parts` partial sums for each total.
///
/// # Safety
/// Launch along x only, with a thread for each of the `len` elements of `output`, which is
/// `before`×`parts`×`after`. `input` is `before`×`axis`×`after`.
#[kernel]
pub unsafe fn first(input: &[f32], output: *mut f64, len: u32, axis: u32, parts: u32, after: u32) {
    unsafe { shorten(input, output, len, axis, parts, after, |sum| sum) }
}
// ANCHOR_END: first

/// From `axis` partial sums for each total to `parts` of them, while there are still many.
///
/// # Safety
/// Launch along x only, with a thread for each of the `len` elements of `output`, which is
/// `before`×`parts`×`after`. `input` is `before`×`axis`×`after`.
#[kernel]
pub unsafe fn again(input: &[f64], output: *mut f64, len: u32, axis: u32, parts: u32, after: u32) {
    unsafe { shorten(input, output, len, axis, parts, after, |sum| sum) }
}

/// The last launch: from `axis` partial sums to each total, divided by `divisor` and rounded.
///
/// # Safety
/// Launch along x only, with a thread for each of the `len` elements of `output`, which is
/// `before`×`after`. `input` is `before`×`axis`×`after`.
#[kernel]
pub unsafe fn last(input: &[f64], output: *mut f32, len: u32, axis: u32, after: u32, divisor: f64) {
    let parts = 1;
    unsafe { shorten(input, output, len, axis, parts, after, |sum| (sum / divisor) as f32) }
}
