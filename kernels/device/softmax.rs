//! Softmax for rows of any length: a few lanes share a short row, and a whole block a long one.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/pieces.rs"]
mod pieces;
#[path = "common/quad.rs"]
mod quad;

use cuda_std::{intrinsics, kernel, thread};
use groups::across_group;
use kernel_support::launch_bounds;
use pieces::Turns;

/// Each group of threads turns one row into probabilities. A thread keeps its first batch in
/// registers, so a row of up to `group * BATCH` numbers is read only once.
///
/// # Safety
/// As for [`any_length`]. Unless `IS_LONG`, the rows must fit in the first batches.
#[inline(always)]
unsafe fn softmax<const BATCH: usize, const IS_LONG: bool>(
    logits: *const f32,
    probabilities: *mut f32,
    [rows, width, group]: [u32; 3],
) {
    let thread = thread::thread_idx_x();
    let groups = thread::block_dim_x() / group;
    let row = thread::block_idx_x() * groups + thread / group;
    let row_start = row as usize * width as usize;
    // A spare group has an empty row, since it must still come to the barriers.
    let end = if row < rows { width } else { 0 };
    let first_turns = Turns { first: thread % group, step: group, end };
    let load = |turns: Turns| -> [f32; BATCH] {
        unsafe { turns.load(logits.wrapping_add(row_start), 1, f32::NEG_INFINITY) }
    };

    // 1. Find the row's greatest logit. Taking it away keeps `exp` from overflowing.
    let held = load(first_turns);
    let mut own_greatest = greatest_of(held);
    each_later_batch::<BATCH, IS_LONG>(first_turns, |turns| {
        own_greatest = own_greatest.max(greatest_of(load(turns)))
    });
    let greatest = unsafe { across_group(own_greatest, group, f32::max) };

    // 2. Add up the exponentials.
    let held = exponentials(held, greatest);
    let mut own_total = sum_of(held);
    each_later_batch::<BATCH, IS_LONG>(first_turns, |turns| {
        own_total += sum_of(exponentials(load(turns), greatest))
    });
    let total = unsafe { across_group(own_total, group, |a, b| a + b) };

    // 3. Divide each by the total.
    let scale = 1.0 / total;
    let store = |turns: Turns, batch: [f32; BATCH]| {
        for j in 0..BATCH {
            let column = turns.after(j).first;
            if column < end {
                unsafe { *probabilities.add(row_start + column as usize) = batch[j] * scale };
            }
        }
    };
    store(first_turns, held);
    each_later_batch::<BATCH, IS_LONG>(first_turns, |turns| {
        store(turns, exponentials(load(turns), greatest))
    });
}

/// Calls `work` for each of a thread's batches but the first.
#[inline(always)]
fn each_later_batch<const BATCH: usize, const IS_LONG: bool>(
    first_turns: Turns,
    mut work: impl FnMut(Turns),
) {
    let mut turns = first_turns.after(BATCH);
    while IS_LONG && turns.remain() {
        work(turns);
        turns = turns.after(BATCH);
    }
}

#[inline(always)]
fn greatest_of<const BATCH: usize>(batch: [f32; BATCH]) -> f32 {
    let mut greatest = batch[0];
    for j in 1..BATCH {
        greatest = greatest.max(batch[j]);
    }
    greatest
}

#[inline(always)]
fn sum_of<const BATCH: usize>(batch: [f32; BATCH]) -> f32 {
    let mut sum = batch[0];
    for j in 1..BATCH {
        sum += batch[j];
    }
    sum
}

#[inline(always)]
fn exponentials<const BATCH: usize>(mut batch: [f32; BATCH], greatest: f32) -> [f32; BATCH] {
    for j in 0..BATCH {
        // One instruction. Its error grows only where the result is too small to matter.
        batch[j] = unsafe { intrinsics::fast_expf(batch[j] - greatest) };
    }
    batch
}

/// For rows of any length.
///
/// # Safety
/// Launch a group for each row along x, in blocks of whole warps and whole groups. `group` must be a
/// power of two. Both buffers must hold `rows * width` numbers.
#[kernel]
#[launch_bounds(1024, 1)]
pub unsafe fn any_length(
    logits: *const f32,
    probabilities: *mut f32,
    rows: u32,
    width: u32,
    group: u32,
) {
    unsafe { softmax::<16, true>(logits, probabilities, [rows, width, group]) }
}

/// For rows that registers can hold.
///
/// # Safety
/// As for `any_length`, and `width` must be at most `16 * group`.
#[kernel]
#[launch_bounds(1024, 1)]
pub unsafe fn sixteen_each(
    logits: *const f32,
    probabilities: *mut f32,
    rows: u32,
    width: u32,
    group: u32,
) {
    unsafe { softmax::<16, false>(logits, probabilities, [rows, width, group]) }
}

/// For rows that are very short, or few.
///
/// # Safety
/// As for `any_length`, and `width` must be at most `4 * group`.
#[kernel]
#[launch_bounds(1024, 2)]
pub unsafe fn four_each(
    logits: *const f32,
    probabilities: *mut f32,
    rows: u32,
    width: u32,
    group: u32,
) {
    unsafe { softmax::<4, false>(logits, probabilities, [rows, width, group]) }
}
