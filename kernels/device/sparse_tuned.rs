//! The tuned sparse product: each warp takes an equal share of the merge path.

#[path = "common/groups.rs"]
mod groups;
#[path = "common/merge_path.rs"]
mod merge_path;

use core::mem::MaybeUninit;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use cuda_std::atomic::AtomicF32;
use cuda_std::{address_space, kernel, thread};
use groups::across_group;
use kernel_support::launch_bounds;
use kernel_support::warp::{ALL_LANES, ballot, shuffle, shuffle_xor};
use merge_path::{WARP_SHARE, WARPS, rows_finished};

/// The lanes in a warp.
const WARP: u32 = 32;
/// The most entries that a lane loads.
const EACH: usize = WARP_SHARE / WARP as usize;
/// A lane adds up so many products by itself. For more, the whole warp helps.
const SHORT: u32 = 32;
/// Room for a warp's products.
const PADDED_SHARE: usize = padded(WARP_SHARE as u32);

/// Where product `place` is kept. A spare word after every 32 spreads even rows over the banks.
#[inline(always)]
const fn padded(place: u32) -> usize {
    (place + place / WARP) as usize
}

// ANCHOR: find_shares
/// Notes the row in which each share starts, and after those, the number of rows.
///
/// # Safety
/// Launch a thread for each share and one more, along x. `first_rows` must have room for that many.
#[kernel]
pub unsafe fn find_shares(offsets: &[u32], first_rows: *mut u32, shares: u32) {
    let share = thread::index_1d() as usize;
    if share <= shares as usize {
        let first_row = rows_finished(offsets, share * WARP_SHARE);
        unsafe { *first_rows.add(share) = first_row as u32 };
    }
}
// ANCHOR_END: find_shares

// ANCHOR: multiply_entries
/// Puts the product of each of `entries` in `products`, whatever its row.
///
/// # Safety
/// The matrix must have those entries, at most `WARP_SHARE` of them, and `x` their columns.
#[inline(always)]
unsafe fn multiply_entries(
    columns: *const u32,
    values: *const f32,
    x: *const f32,
    entries: &Range<u32>,
    products: *mut f32,
) {
    let lane = thread::thread_idx_x() % WARP;
    let count = entries.end - entries.start;
    let place = |turn: usize| turn as u32 * WARP + lane;

    // Each loop asks for all of its loads before the next one uses any.
    let mut own_columns = [0; EACH];
    let mut own_values = [0.0; EACH];
    for turn in 0..EACH {
        if place(turn) < count {
            let entry = entries.start as usize + place(turn) as usize;
            own_columns[turn] = unsafe { *columns.add(entry) };
            own_values[turn] = unsafe { *values.add(entry) };
        }
    }
    let mut from_x = [0.0; EACH];
    for turn in 0..EACH {
        if place(turn) < count {
            from_x[turn] = unsafe { *x.add(own_columns[turn] as usize) };
        }
    }
    for turn in 0..EACH {
        unsafe { *products.add(padded(place(turn))) = own_values[turn] * from_x[turn] };
    }
}
// ANCHOR_END: multiply_entries

// ANCHOR: sum_pieces
/// Gives each lane the sum of its own `piece` of `products`.
///
/// # Safety
/// All 32 lanes must call it, and their pieces must have been written.
#[inline(always)]
unsafe fn sum_pieces(products: *const f32, piece: Range<u32>) -> f32 {
    let lane = thread::thread_idx_x() % WARP;
    let is_long = piece.end - piece.start > SHORT;
    let mut sum = 0.0;
    if !is_long {
        for place in piece.start..piece.end {
            sum += unsafe { *products.add(padded(place)) };
        }
    }

    // A bit for each lane that has a long piece. The warp adds those up one at a time.
    let mut waiting = unsafe { ballot(ALL_LANES, is_long) };
    while waiting != 0 {
        let owner = waiting.trailing_zeros();
        waiting -= 1 << owner;
        let start = unsafe { shuffle(ALL_LANES, piece.start, owner) };
        let end = unsafe { shuffle(ALL_LANES, piece.end, owner) };
        let mut total = 0.0;
        for place in (start + lane..end).step_by(WARP as usize) {
            total += unsafe { *products.add(padded(place)) };
        }
        for distance in [16, 8, 4, 2, 1] {
            total += unsafe { shuffle_xor(ALL_LANES, total, distance) };
        }
        if lane == owner {
            sum = total;
        }
    }
    sum
}
// ANCHOR_END: sum_pieces

// ANCHOR: warp_a_share
/// Stores the rows that each share finishes, and its carry for the row that it leaves open.
///
/// # Safety
/// Launch a warp for each share, in blocks of `WARPS` warps along x. `first_rows` must be from
/// `find_shares`, for a valid matrix. `x` must have a number for each column, `y` room for one for
/// each row, and `carries` for each share.
#[kernel]
#[launch_bounds(WARPS as u32 * WARP, 8)]
pub unsafe fn warp_a_share(
    first_rows: &[u32],
    offsets: &[u32],
    columns: &[u32],
    values: *const f32,
    x: *const f32,
    y: *mut f32,
    carries: *mut f32,
) {
    #[address_space(shared)]
    static mut PRODUCTS: MaybeUninit<[[f32; PADDED_SHARE]; WARPS]> = MaybeUninit::uninit();

    // ANCHOR: own_share
    let warp = thread::thread_idx_x() / WARP;
    let lane = thread::thread_idx_x() % WARP;
    let share = thread::block_idx_x() as usize * WARPS + warp as usize;
    // The guard: a spare warp has no share.
    let Some(&[first_row, open_row]) = first_rows.get(share..share + 2) else { return };
    let rows = offsets.len() as u32 - 1;
    let steps = rows + columns.len() as u32;
    let first_step = (share * WARP_SHARE) as u32;
    let end_step = steps.min(first_step + WARP_SHARE as u32);
    let entries = first_step - first_row..end_step - open_row;
    let products = unsafe { (&raw mut PRODUCTS).cast::<f32>().add(warp as usize * PADDED_SHARE) };
    // ANCHOR_END: own_share

    // ANCHOR: two_phases
    // Where a row starts among this share's products. Rows outside the share come out empty.
    let start_of = |row: u32| {
        let offset = unsafe { *offsets.get_unchecked(row.min(rows) as usize) };
        offset.max(entries.start).min(entries.end) - entries.start
    };
    let piece_of = |row: u32| start_of(row)..start_of(row + 1);
    let mut piece = piece_of(first_row + lane);

    // 1. A lane for each entry.
    unsafe { multiply_entries(columns.as_ptr(), values, x, &entries, products) };
    unsafe { cuda_std::warp::sync_warp(ALL_LANES) };

    // 2. A lane for each row, 32 rows at a time.
    let mut top_row = first_row;
    loop {
        let row = top_row + lane;
        let sum = unsafe { sum_pieces(products, piece) };
        if row < open_row {
            unsafe { *y.add(row as usize) = sum };
        } else if row == open_row {
            unsafe { *carries.add(share) = sum };
        }
        top_row += WARP;
        if top_row > open_row {
            break;
        }
        piece = piece_of(top_row + lane);
    }
    // ANCHOR_END: two_phases
}
// ANCHOR_END: warp_a_share

// ANCHOR: add_carries
/// Adds each share's carry to the row that it left open.
///
/// # Safety
/// Launch a thread for each share along x, in blocks of a power of two from 32 up.
#[kernel]
pub unsafe fn add_carries(first_rows: &[u32], carries: &[f32], y: &[AtomicF32]) {
    let threads = thread::block_dim_x();
    let first_share = (thread::block_idx_x() * threads) as usize;
    let share = first_share + thread::thread_idx_x() as usize;
    // The row that a share leaves open is the next one's first. The last leaves none.
    let open_row = |share: usize| (share + 1 < carries.len()).then(|| first_rows[share + 1]);
    let Some(row) = open_row(share) else { return };

    // Adding thousands of carries to a huge row one by one would round thousands of times. So a block
    // that lies wholly inside one row adds up its own first.
    if open_row(first_share) == open_row(first_share + threads as usize - 1) {
        let total = unsafe { across_group(carries[share], threads, |a, b| a + b) };
        if share == first_share {
            y[row as usize].fetch_add(total, Relaxed);
        }
    } else {
        y[row as usize].fetch_add(carries[share], Relaxed);
    }
}
// ANCHOR_END: add_carries
