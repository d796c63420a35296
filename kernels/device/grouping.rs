//! Grouping rows with a hash table.
//!
//! A slot of the table holds `EMPTY`, or 1 more than the number of the first row to claim it.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;
#[path = "common/together.rs"]
mod together;

use cells::{Cells, FEW_GROUPS, FIRST_SLOTS, NO_ROW, WORD_BITS};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::atomic::AtomicF64;
use cuda_std::{address_space, kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::warp::{self, ALL_LANES, ballot, shuffle};
use rows::{own_row, write_cell};
use together::warp_sum;

// ANCHOR: claim
/// What a slot holds until a row claims it.
const EMPTY: u32 = 0;

/// Takes a slot for `row` if it is empty, and returns what the slot then holds.
#[inline(always)]
fn claim_in_table(table: &[AtomicU32], slot: usize, row: u32) -> u32 {
    // Look first, since a slot that is taken never changes.
    let held = table[slot].load(Relaxed);
    if held != EMPTY {
        return held;
    }
    match table[slot].compare_exchange(EMPTY, row + 1, Relaxed, Relaxed) {
        Ok(_) => row + 1,
        // Another row got there in between.
        Err(held) => held,
    }
}
// ANCHOR_END: claim

// ANCHOR: claim_known
/// As `claim_in_table`, but it asks `known` first: the block's copy of what it has seen there.
#[inline(always)]
fn claim_slot(table: &[AtomicU32], known: &[AtomicU32; FIRST_SLOTS], slot: usize, row: u32) -> u32 {
    if slot >= FIRST_SLOTS {
        return claim_in_table(table, slot, row);
    }
    let mut held = known[slot].load(Relaxed);
    if held == EMPTY {
        held = claim_in_table(table, slot, row);
        // A `store` is as correct, but `racecheck` cannot tell it from a plain write.
        known[slot].fetch_or(held, Relaxed);
    }
    held
}
// ANCHOR_END: claim_known

// ANCHOR: same_key
/// Whether two rows have the same key. All nulls count as one key.
#[inline(always)]
fn same_key(keys: &Cells, row: u32, other: u32) -> bool {
    match (keys.is_valid(row), keys.is_valid(other)) {
        (true, true) => keys.order(row, keys, other).is_eq(),
        (is_valid, other_is_valid) => is_valid == other_is_valid,
    }
}
// ANCHOR_END: same_key

// ANCHOR: insert
/// The slot of a row's key, or `None` if the first `patience` slots that it tries have other keys.
#[inline(always)]
fn find_slot(
    keys: &Cells,
    row: u32,
    table: &[AtomicU32],
    known: &[AtomicU32; FIRST_SLOTS],
    patience: u32,
) -> Option<u32> {
    // The table's length is a power of two, so `& last` is the remainder after dividing by it.
    let last = table.len() as u32 - 1;
    let mut slot = keys.hash(row) & last;
    for step in 0..patience {
        let holder = claim_slot(table, known, slot as usize, row) - 1;
        if holder == row || same_key(keys, row, holder) {
            return Some(slot);
        }
        // Ever longer steps, so that rows which collide do not pile up side by side.
        slot = (slot + step + 1) & last;
    }
    None
}
// ANCHOR_END: insert

// ANCHOR: find_slots
/// A thread asks whether another has given up once in so many rows.
const TURNS_PER_CHECK: usize = 16;

/// Finds each row's slot in `table`. A row that finds no place within `patience` slots sets
/// `is_full`, and the rest soon give up too.
///
/// # Safety
/// Launch any number of blocks. `keys` must be live, and `slots` must have room for a number for each
/// of its rows. `table`, whose length is a power of two, and `is_full` must start as zeros.
#[kernel]
#[launch_bounds(1024, 2)]
pub unsafe fn find_slots(
    keys: Cells,
    table: &[AtomicU32],
    patience: u32,
    is_full: &[AtomicU32],
    slots: *mut u32,
) {
    /// What the block has learnt of a small table, so that its threads need not all queue for it.
    #[address_space(shared)]
    static mut KNOWN: [MaybeUninit<u32>; FIRST_SLOTS] = [MaybeUninit::uninit(); FIRST_SLOTS];

    // Clear it together, and from then on treat it as atomics.
    let thread = thread::thread_idx_x() as usize;
    let block_threads = thread::block_dim_x() as usize;
    for slot in (thread..FIRST_SLOTS).step_by(block_threads) {
        unsafe { KNOWN[slot] = MaybeUninit::new(EMPTY) };
    }
    thread::sync_threads();
    let known: &[AtomicU32; FIRST_SLOTS] = unsafe { &*(&raw const KNOWN).cast() };

    // A grid-stride loop over the rows.
    let grid_threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
    let own_rows = (thread::index_1d()..keys.len).step_by(grid_threads);
    for (turn, row) in own_rows.enumerate() {
        let Some(slot) = find_slot(&keys, row, table, known, patience) else {
            is_full[0].store(1, Relaxed);
            return;
        };
        let is_time_to_check = turn % TURNS_PER_CHECK == TURNS_PER_CHECK - 1;
        if is_time_to_check && is_full[0].load(Relaxed) == 1 {
            return;
        }
        unsafe { *slots.add(row as usize) = slot };
    }
}
// ANCHOR_END: find_slots

/// For each listed slot, the row that holds it.
///
/// # Safety
/// Launch a thread for each of `listed`, which must be filled slots of `table`. `rows` must be as long
/// as `listed`.
#[kernel]
pub unsafe fn holders(table: &[u32], listed: &[u32], rows: *mut u32) {
    let Some(i) = own_row(listed.len() as u32) else { return };
    let slot = listed[i as usize] as usize;
    unsafe { *rows.add(i as usize) = table[slot] - 1 };
}

// ANCHOR: group_of
/// The number of a slot's group, which is how many filled slots come before it.
#[inline(always)]
fn group_of(slot: u32, filled: &[u32], starts: &[u32]) -> u32 {
    let word = (slot / WORD_BITS) as usize;
    let own_bit = 1 << (slot % WORD_BITS);
    let in_earlier_words = starts[word];
    let filled_below = filled[word] & (own_bit - 1);
    in_earlier_words + filled_below.count_ones()
}
// ANCHOR_END: group_of

// ANCHOR: add_to
/// Adds `count` values, which come to `sum`, to a group's bin.
#[inline(always)]
fn add_to(sums: &[AtomicF64], counts: &[AtomicU32], group: usize, sum: f64, count: u32) {
    sums[group].fetch_add(sum, Relaxed);
    counts[group].fetch_add(count, Relaxed);
}
// ANCHOR_END: add_to

// ANCHOR: add_warp
/// The group of a lane that has nothing to add.
const NO_GROUP: u32 = NO_ROW;
/// The fewest lanes whose values are worth adding up in the warp.
const FEWEST_SHARING: u32 = 4;

/// Adds each lane's `value` to the bin of its `group`.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn add_warp(mut group: u32, value: f64, sums: &[AtomicF64], counts: &[AtomicU32]) {
    let lane = thread::thread_idx_x() % warp::SIZE;
    loop {
        // Find the first lane that still has something to add, and tell every lane its group.
        let waiting = unsafe { ballot(ALL_LANES, group != NO_GROUP) };
        let leader = waiting.trailing_zeros() % warp::SIZE;
        let common = unsafe { shuffle(ALL_LANES, group, leader) };
        // How many lanes share that group?
        let is_sharing = group == common;
        let count = unsafe { ballot(ALL_LANES, is_sharing) }.count_ones();
        if waiting == 0 || count < FEWEST_SHARING {
            break;
        }
        // Add their values up here, so that one lane can go to the bin for them all.
        let sum = unsafe { warp_sum(if is_sharing { value } else { 0.0 }) };
        if lane == 0 {
            add_to(sums, counts, common as usize, sum, count);
        }
        if is_sharing {
            group = NO_GROUP;
        }
    }
    // The lanes that remain each add their own.
    if group != NO_GROUP {
        add_to(sums, counts, group as usize, value, 1);
    }
}
// ANCHOR_END: add_warp

// ANCHOR: add_up
/// Adds each value that is not null to its group's bin.
///
/// # Safety
/// Every thread must call it, in blocks of whole warps. `values` must be a live column of numbers.
#[inline(always)]
unsafe fn add_up(
    values: Cells,
    slots: &[u32],
    filled: &[u32],
    starts: &[u32],
    sums: &[AtomicF64],
    counts: &[AtomicU32],
) {
    let lane = thread::thread_idx_x() % warp::SIZE;
    let grid_threads = thread::grid_dim_x() * thread::block_dim_x();
    // A grid-stride loop over lane 0's row, so that all the lanes of a warp take the same turns.
    let warp_start = thread::index_1d() - lane;
    for first_row in (warp_start..values.len).step_by(grid_threads as usize) {
        let row = first_row + lane;
        let mut group = NO_GROUP;
        let mut value = 0.0;
        if row < values.len && values.is_valid(row) {
            group = group_of(slots[row as usize], filled, starts);
            value = values.number(row);
        }
        unsafe { add_warp(group, value, sums, counts) };
    }
}
// ANCHOR_END: add_up

// ANCHOR: accumulate
/// Adds up and counts each group's values. `slots` holds each row's slot, `filled` has a bit for each
/// slot, and `starts` is the exclusive scan of the counts of its words' bits.
///
/// # Safety
/// Launch any number of blocks of whole warps. `values` must be a live column of numbers. `sums` and
/// `counts` must each hold a zero for each group.
#[kernel]
#[launch_bounds(512, 4)]
pub unsafe fn accumulate(
    values: Cells,
    slots: &[u32],
    filled: &[u32],
    starts: &[u32],
    sums: &[AtomicF64],
    counts: &[AtomicU32],
) {
    #[address_space(shared)]
    static mut SUMS: [MaybeUninit<f64>; FEW_GROUPS] = [MaybeUninit::uninit(); FEW_GROUPS];
    #[address_space(shared)]
    static mut COUNTS: [MaybeUninit<u32>; FEW_GROUPS] = [MaybeUninit::uninit(); FEW_GROUPS];

    // Too many groups for shared memory: add straight to the bins in global memory.
    let groups = sums.len();
    if groups > FEW_GROUPS {
        unsafe { add_up(values, slots, filled, starts, sums, counts) };
        return;
    }

    // Clear the block's own bins.
    let thread = thread::thread_idx_x() as usize;
    let block_threads = thread::block_dim_x() as usize;
    for group in (thread..groups).step_by(block_threads) {
        unsafe { SUMS[group] = MaybeUninit::new(0.0) };
        unsafe { COUNTS[group] = MaybeUninit::new(0) };
    }
    thread::sync_threads();

    // Add up in those, as atomics.
    let own_sums: &[AtomicF64; FEW_GROUPS] = unsafe { &*(&raw const SUMS).cast() };
    let own_counts: &[AtomicU32; FEW_GROUPS] = unsafe { &*(&raw const COUNTS).cast() };
    unsafe { add_up(values, slots, filled, starts, own_sums, own_counts) };
    thread::sync_threads();

    // Hand them in.
    for group in (thread..groups).step_by(block_threads) {
        let sum = unsafe { SUMS[group].assume_init() };
        let count = unsafe { COUNTS[group].assume_init() };
        add_to(sums, counts, group, sum, count);
    }
}
// ANCHOR_END: accumulate

// ANCHOR: finish
/// Makes the columns of counts and of means. A group with no values has a null mean.
///
/// # Safety
/// Launch a thread for each group, in blocks of whole warps. `wide_counts` and `means` must have room
/// for a number for each group, and `validity` for a bit.
#[kernel]
pub unsafe fn finish(
    sums: &[f64],
    counts: &[u32],
    wide_counts: *mut u64,
    means: *mut u64,
    validity: *mut u32,
) {
    let groups = sums.len() as u32;
    let mut cell = None;
    if let Some(group) = own_row(groups) {
        let group = group as usize;
        // A column's whole numbers have 64 bits.
        unsafe { *wide_counts.add(group) = u64::from(counts[group]) };
        if counts[group] > 0 {
            let mean = sums[group] / f64::from(counts[group]);
            cell = Some(mean.to_bits());
        }
    }
    unsafe { write_cell((means, validity), groups, cell) }
}
// ANCHOR_END: finish
