//! Sorting and joining, both by binary search.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;
#[path = "common/together.rs"]
mod together;

use cells::{Cells, INT, NO_ROW, TEXT};
use core::cmp::Ordering;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use cuda_std::{kernel, thread};
use kernel_support::warp;
use rows::{float_key, own_row};

// ANCHOR: search
/// The first of `start..end` for which `is_before` is false, or `end` if there is none. All those
/// for which it is true must come first.
#[inline(always)]
fn search(mut start: u32, mut end: u32, is_before: impl Fn(u32) -> bool) -> u32 {
    while start < end {
        let middle = start + (end - start) / 2;
        if is_before(middle) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    start
}
// ANCHOR_END: search

// ANCHOR: sort_order
// The three classes of row, in the order in which they sort.
const ORDINARY: u32 = 0;
const NAN: u32 = 1;
const NULL: u32 = 2;

/// Which class a row is in.
#[inline(always)]
fn class(keys: &Cells, row: u32) -> u32 {
    if !keys.is_valid(row) {
        return NULL;
    }
    let is_nan = keys.kind != TEXT && keys.number(row).is_nan();
    if is_nan { NAN } else { ORDINARY }
}

/// How row `a` sorts against row `b`. Either way round, NaNs follow the numbers, and nulls are last.
#[inline(always)]
fn sort_order(keys: &Cells, a: u32, b: u32, descending: bool) -> Ordering {
    match (class(keys, a), class(keys, b)) {
        (ORDINARY, ORDINARY) if descending => keys.order(b, keys, a),
        (ORDINARY, ORDINARY) => keys.order(a, keys, b),
        (a_class, b_class) => a_class.cmp(&b_class),
    }
}
// ANCHOR_END: sort_order

// ANCHOR: number_rows
/// Writes 0, 1, 2 and so on.
///
/// # Safety
/// Launch a thread for each of the `len` rows. `rows` must have room for them all.
#[kernel]
pub unsafe fn number_rows(len: u32, rows: *mut u32) {
    if let Some(row) = own_row(len) {
        unsafe { *rows.add(row as usize) = row };
    }
}
// ANCHOR_END: number_rows

// ANCHOR: merge
/// Merges sorted runs in pairs.
///
/// # Safety
/// Launch a thread for each row of the live column `keys`. `rows` must list those rows, sorted in runs
/// of `run`, a power of two. `merged` must be as long as `rows`.
#[kernel]
pub unsafe fn merge(keys: Cells, descending: u32, rows: &[u32], run: u32, merged: *mut u32) {
    let Some(i) = own_row(keys.len) else { return };
    let row = rows[i as usize];
    // `run` is a single bit, and that bit of `i` says which run of its pair `i` is in.
    let is_second = i & run != 0;
    // Flip the bit to land in the other run, and round down to its start. It may be cut short.
    let other_start = ((i ^ run) / run * run).min(keys.len);
    let other_end = (other_start + run).min(keys.len);
    let first_after = search(other_start, other_end, |j| {
        let order = sort_order(&keys, rows[j as usize], row, descending == 1);
        // Of two equal rows, the one from the first run stays first.
        order.is_lt() || (order.is_eq() && is_second)
    });
    // With the bit cleared, `i` is the start of the pair plus the rows before this one in its run.
    let place_alone = i & !run;
    let place = place_alone + first_after - other_start;
    unsafe { *merged.add(place as usize) = row };
}
// ANCHOR_END: merge

// ANCHOR: matches
/// For each row of `left`: where its matches start in `sorted`, and how many rows it will give, which
/// is no fewer than `at_least`. A null matches nothing.
///
/// # Safety
/// Launch a thread for each row of `left`. The columns must be live, and both of text or both of
/// numbers. `sorted` must list the rows of `right` in ascending order, with nulls last, or be empty if
/// they are in that order already. `firsts` and `counts` must have room for a number for each row of `left`.
#[kernel]
pub unsafe fn find_matches(
    left: Cells,
    right: Cells,
    sorted: &[u32],
    at_least: u32,
    firsts: *mut u32,
    counts: *mut u32,
) {
    let Some(row) = own_row(left.len) else { return };
    // How the key at place `j` of `sorted` compares with this row's.
    let order = |j: u32| {
        let other = if sorted.is_empty() { j } else { sorted[j as usize] };
        if right.is_valid(other) && left.is_valid(row) {
            right.order(other, &left, row)
        } else {
            Ordering::Greater
        }
    };
    // Pass the smaller keys, and then the equal ones. Most often there is at most one of those.
    let first = search(0, right.len, |j| order(j).is_lt());
    let has_several = first + 1 < right.len && order(first + 1).is_eq();
    let at_most = if has_several { right.len } else { right.len.min(first + 1) };
    let end = search(first, at_most, |j| order(j).is_eq());
    let count = end - first;
    unsafe { *firsts.add(row as usize) = if count > 0 { first } else { NO_ROW } };
    unsafe { *counts.add(row as usize) = count.max(at_least) };
}
// ANCHOR_END: matches

// ANCHOR: pair_up
/// Lists the pairs of rows that a join puts side by side.
///
/// # Safety
/// Launch a thread for each of `firsts`, which is from `find_matches`. `starts` must be the exclusive
/// scan of its counts, and end in their total. `lefts` and `rights` must have room for that total.
#[kernel]
pub unsafe fn pair_up(
    firsts: &[u32],
    starts: &[u32],
    sorted: &[u32],
    lefts: *mut u32,
    rights: *mut u32,
) {
    let Some(row) = own_row(firsts.len() as u32) else { return };
    let first = firsts[row as usize];
    // This row's pairs go in the places `start..end`.
    let start = starts[row as usize];
    let end = starts[row as usize + 1];
    for at in start..end {
        // The matches lie side by side in `sorted`, from `first` on.
        let other = if first == NO_ROW { NO_ROW } else { sorted[(first + at - start) as usize] };
        unsafe { *lefts.add(at as usize) = row };
        unsafe { *rights.add(at as usize) = other };
    }
}
// ANCHOR_END: pair_up

// ANCHOR: total
/// Adds `counts` up in 64 bits, since a scan would wrap round unseen.
///
/// # Safety
/// Launch any number of blocks of whole warps. `total` must hold one number, which starts at 0.
#[kernel]
pub unsafe fn total(counts: &[u32], total: &[AtomicU64]) {
    let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
    let first = thread::index_1d() as usize;
    let mut own_sum = 0;
    for i in (first..counts.len()).step_by(threads) {
        own_sum += u64::from(counts[i]);
    }
    // One atomic for each warp.
    let sum = unsafe { together::warp_sum(own_sum) };
    let lane = thread::thread_idx_x() % warp::SIZE;
    if lane == 0 {
        total[0].fetch_add(sum, Relaxed);
    }
}
// ANCHOR_END: total

// ANCHOR: sort_keys
/// The top bit of 64, which is set in a negative number.
const SIGN: u64 = 1 << 63;

/// Bits that sort as a `u64` in the order that the row should, among the rows that are not null.
#[inline(always)]
fn sort_key(column: &Cells, row: u32, descending: bool) -> u64 {
    if !column.is_valid(row) || column.number(row).is_nan() {
        return u64::MAX;
    }
    let is_whole = column.kind == INT;
    let signed = if is_whole { column.bits(row) as i64 } else { float_key(column.number(row)) };
    // With the sign flipped, the negative numbers come first.
    let ascending = signed as u64 ^ SIGN;
    if descending { !ascending } else { ascending }
}

/// Makes a pair for each row: its key, and its own number.
///
/// # Safety
/// Launch a thread for each row of `column`, a live column of numbers. `keys` and `rows` must have
/// room for them all.
#[kernel]
pub unsafe fn sort_keys(column: Cells, descending: u32, keys: *mut u64, rows: *mut u32) {
    let Some(row) = own_row(column.len) else { return };
    unsafe { *keys.add(row as usize) = sort_key(&column, row, descending == 1) };
    unsafe { *rows.add(row as usize) = row };
}
// ANCHOR_END: sort_keys

/// Gives each of `rows` the key 1 if it is null, and 0 if it is not.
///
/// # Safety
/// Launch a thread for each row of the live `column`, which `rows` must list. `keys` must be as long.
#[kernel]
pub unsafe fn null_keys(column: Cells, rows: &[u32], keys: *mut u64) {
    let Some(i) = own_row(column.len) else { return };
    let is_null = !column.is_valid(rows[i as usize]);
    unsafe { *keys.add(i as usize) = u64::from(is_null) };
}
