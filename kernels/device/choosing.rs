//! Choosing rows of a column, and fetching them.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;

use cells::{Cells, EQUAL, GREATER, LESS, NO_ROW, TEXT, UNORDERED, WORD_BITS};
use core::cmp::Ordering;
use cuda_std::kernel;
use rows::{own_row, write_bit, write_cell};

// ANCHOR: outcome
/// How a row compares with the one row of `bound`.
#[inline(always)]
fn outcome(column: &Cells, row: u32, bound: &Cells) -> u32 {
    let order = column.order(row, bound, 0);
    if column.kind != TEXT && (column.number(row).is_nan() || bound.number(0).is_nan()) {
        return UNORDERED;
    }
    match order {
        Ordering::Less => LESS,
        Ordering::Equal => EQUAL,
        Ordering::Greater => GREATER,
    }
}
// ANCHOR_END: outcome

// ANCHOR: compare
/// Marks the rows whose comparison with the one row of `bound` has an outcome that `passes`.
///
/// # Safety
/// Launch a thread for each row, in blocks of whole warps. The columns must be live, and both of
/// text or both of numbers. `mask` must have room for a bit for each row.
#[kernel]
pub unsafe fn compare(column: Cells, passes: u32, bound: Cells, mask: *mut u32) {
    // Spare threads and nulls vote no.
    let mut is_marked = false;
    if let Some(row) = own_row(column.len)
        && column.is_valid(row)
    {
        is_marked = outcome(&column, row, &bound) & passes != 0;
    }
    unsafe { write_bit(mask, column.len, is_marked) }
}
// ANCHOR_END: compare

/// Marks the rows that are null, if `nulls` is 1, or else those that are not.
///
/// # Safety
/// Launch a thread for each row, in blocks of whole warps. `column` must be live, and `mask` must
/// have room for a bit for each row.
#[kernel]
pub unsafe fn mark_nulls(column: Cells, nulls: u32, mask: *mut u32) {
    let mut is_marked = false;
    if let Some(row) = own_row(column.len) {
        let wants_nulls = nulls == 1;
        is_marked = column.is_valid(row) != wants_nulls;
    }
    unsafe { write_bit(mask, column.len, is_marked) }
}

// ANCHOR: mark_filled
/// Marks the numbers that are not `blank`.
///
/// # Safety
/// Launch a thread for each number, in blocks of whole warps. `mask` must have room for a bit for
/// each number.
#[kernel]
pub unsafe fn mark_filled(numbers: &[u32], blank: u32, mask: *mut u32) {
    let len = numbers.len() as u32;
    let mut is_marked = false;
    if let Some(i) = own_row(len) {
        is_marked = numbers[i as usize] != blank;
    }
    unsafe { write_bit(mask, len, is_marked) }
}
// ANCHOR_END: mark_filled

/// Joins two masks, 32 rows at a time: `a & b`, or `a | b` if `either` is 1.
///
/// # Safety
/// Launch a thread for each word of `a`. `b` and `mask` must be as long as `a`.
#[kernel]
pub unsafe fn combine(a: &[u32], b: &[u32], either: u32, mask: *mut u32) {
    let Some(i) = own_row(a.len() as u32) else { return };
    let i = i as usize;
    let word = if either == 1 { a[i] | b[i] } else { a[i] & b[i] };
    unsafe { *mask.add(i) = word };
}

// ANCHOR: count_bits
/// Counts the marks in each word. A 0 follows the counts, so that their scan ends in the total.
///
/// # Safety
/// Launch a thread for each word of `mask`, and one more. `counts` must have room for as many.
#[kernel]
pub unsafe fn count_bits(mask: &[u32], counts: *mut u32) {
    let Some(i) = own_row(mask.len() as u32 + 1) else { return };
    let i = i as usize;
    let count = if i < mask.len() { mask[i].count_ones() } else { 0 };
    unsafe { *counts.add(i) = count };
}
// ANCHOR_END: count_bits

// ANCHOR: list
/// Lists the numbers of the marked rows, in order.
///
/// # Safety
/// Launch a thread for each of the `len` rows. `starts` must be the exclusive scan of the counts of
/// the marks in `mask`'s words, and `listed` must have room for every marked row.
#[kernel]
pub unsafe fn list_rows(mask: &[u32], starts: &[u32], len: u32, listed: *mut u32) {
    let Some(row) = own_row(len) else { return };
    // Which word holds this row's mark, and which bit of that word is it?
    let word = (row / WORD_BITS) as usize;
    let own_bit = 1 << (row % WORD_BITS);
    if mask[word] & own_bit != 0 {
        // Taking 1 from a single bit sets all the bits below it.
        let marks_below = mask[word] & (own_bit - 1);
        let place = starts[word] + marks_below.count_ones();
        unsafe { *listed.add(place as usize) = row };
    }
}
// ANCHOR_END: list

// ANCHOR: wanted
/// The row that this thread is to fetch. It is `None` for a spare thread, for `NO_ROW` and for a null.
#[inline(always)]
fn wanted(column: &Cells, listed: &[u32]) -> Option<u32> {
    let i = own_row(listed.len() as u32)?;
    let row = listed[i as usize];
    if row != NO_ROW && column.is_valid(row) { Some(row) } else { None }
}
// ANCHOR_END: wanted

// ANCHOR: take
/// Fetches the listed rows of a column of numbers.
///
/// # Safety
/// Launch a thread for each of `listed`, in blocks of whole warps. Each must be `NO_ROW` or a row of
/// the live `column`. `values` and `validity` must have room for a number and a bit for each.
#[kernel]
pub unsafe fn take_numbers(column: Cells, listed: &[u32], values: *mut u64, validity: *mut u32) {
    let mut cell = None;
    if let Some(row) = wanted(&column, listed) {
        cell = Some(column.bits(row));
    }
    unsafe { write_cell((values, validity), listed.len() as u32, cell) }
}
// ANCHOR_END: take

/// The first pass of fetching text: how long each listed row is, and whether it has a value.
///
/// # Safety
/// Launch a thread for each of `listed`, in blocks of whole warps. Each must be `NO_ROW` or a row of
/// `column`, a live column of text. `lengths` and `validity` must have room for a number and a bit
/// for each.
#[kernel]
pub unsafe fn take_lengths(column: Cells, listed: &[u32], lengths: *mut u32, validity: *mut u32) {
    let source = wanted(&column, listed);
    let len = listed.len() as u32;
    if let Some(i) = own_row(len) {
        let length = match source {
            Some(row) => column.text(row).len() as u32,
            None => 0,
        };
        unsafe { *lengths.add(i as usize) = length };
    }
    unsafe { write_bit(validity, len, source.is_some()) }
}

/// The second pass: copies each listed row's bytes to its place.
///
/// # Safety
/// Launch a thread for each of `listed`, with the `column` and `listed` that `take_lengths` had.
/// `offsets` must be the exclusive scan of its lengths, and `text` must have room for their total.
#[kernel]
pub unsafe fn take_text(column: Cells, listed: &[u32], offsets: &[u32], text: *mut u8) {
    let Some(row) = wanted(&column, listed) else { return };
    let Some(i) = own_row(listed.len() as u32) else { return };
    // Where this row's first byte goes.
    let start = offsets[i as usize] as usize;
    for (j, byte) in column.text(row).iter().enumerate() {
        unsafe { *text.add(start + j) = *byte };
    }
}
