//! Grouping rows with a hash table. `common/rows.rs` says what each kernel asks.

#![allow(clippy::missing_safety_doc)]

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;
#[path = "common/together.rs"]
mod together;

use cells::{Cells, FEW_GROUPS, FIRST_SLOTS, NO_ROW};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::atomic::AtomicF64;
use cuda_std::{address_space, kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::warp::{ALL_LANES, ballot, shuffle};
use rows::{own_row, write_cell};
use together::warp_sum;

// ANCHOR: insert
/// The slot of a row's key. A slot holds 0, or 1 more than the number of the first row to claim it;
/// `claim` takes a slot for this row if it is empty, and says who holds it.
#[inline(always)]
fn find_slot(
    keys: &Cells,
    row: u32,
    last: u32,
    patience: u32,
    claim: impl Fn(usize) -> u32,
) -> Option<u32> {
    let is_same = |other: u32| match (keys.is_valid(row), keys.is_valid(other)) {
        (true, true) => keys.order(row, keys, other).is_eq(),
        (ours, theirs) => ours == theirs,
    };
    let mut slot = keys.hash(row) & last;
    for step in 0..patience {
        let holder = claim(slot as usize) - 1;
        if holder == row || is_same(holder) {
            return Some(slot);
        }
        // Ever longer steps, so that rows which collide do not pile up side by side.
        slot = (slot + step + 1) & last;
    }
    None
}
// ANCHOR_END: insert

/// Finds each row's slot in `table`, whose length is a power of two. A row that finds no place within
/// `patience` slots sets `is_full`, and the rest soon give up too. Any number of blocks will do.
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

    shared_out(FIRST_SLOTS).for_each(|at| unsafe { KNOWN[at] = MaybeUninit::new(0) });
    thread::sync_threads();
    let known: &[AtomicU32; FIRST_SLOTS] = unsafe { &*(&raw const KNOWN).cast() };
    let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
    for (turn, row) in (thread::index_1d()..keys.len).step_by(threads).enumerate() {
        let in_table = |slot: usize| match table[slot].load(Relaxed) {
            0 => {
                table[slot].compare_exchange(0, row + 1, Relaxed, Relaxed).err().unwrap_or(row + 1)
            }
            holder => holder,
        };
        let claim = |slot: usize| match known.get(slot).map(|cell| cell.load(Relaxed)) {
            None => in_table(slot),
            Some(0) => {
                let holder = in_table(slot);
                // A `store` is as correct, but `racecheck` cannot tell it from a plain write.
                known[slot].fetch_or(holder, Relaxed);
                holder
            }
            Some(holder) => holder,
        };
        match find_slot(&keys, row, table.len() as u32 - 1, patience, claim) {
            Some(_) if turn % 16 == 15 && is_full[0].load(Relaxed) == 1 => return,
            Some(slot) => unsafe { *slots.add(row as usize) = slot },
            None => return is_full[0].store(1, Relaxed),
        }
    }
}

/// This thread's share of `0..len`, within its block.
#[inline(always)]
fn shared_out(len: usize) -> impl Iterator<Item = usize> {
    (thread::thread_idx_x() as usize..len).step_by(thread::block_dim_x() as usize)
}

/// For each listed slot, the row that holds it.
#[kernel]
pub unsafe fn holders(table: &[u32], listed: &[u32], rows: *mut u32) {
    if let Some(i) = own_row(listed.len() as u32).map(|i| i as usize) {
        unsafe { *rows.add(i) = table[listed[i] as usize] - 1 };
    }
}

// ANCHOR: add_up
/// Adds each value that is not null to its group. A grid-stride loop, in which warps stay whole.
#[inline(always)]
unsafe fn add_up(values: Cells, group_of: impl Fn(u32) -> u32, add: impl Fn(usize, f64, u32)) {
    let (lane, threads) =
        (thread::thread_idx_x() % 32, thread::grid_dim_x() * thread::block_dim_x());
    for first in (thread::index_1d() - lane..values.len).step_by(threads as usize) {
        let row = Some(first + lane).filter(|row| *row < values.len && values.is_valid(*row));
        let (mut group, value) =
            row.map_or((NO_ROW, 0.0), |row| (group_of(row), values.number(row)));
        // While many lanes share a group, add them up here and spare the atomics a queue.
        loop {
            let waiting = unsafe { ballot(ALL_LANES, group != NO_ROW) };
            let common = unsafe { shuffle(ALL_LANES, group, waiting.trailing_zeros() % 32) };
            let count = unsafe { ballot(ALL_LANES, group == common) }.count_ones();
            if waiting == 0 || count < 4 {
                break;
            }
            let sum = unsafe { warp_sum(if group == common { value } else { 0.0 }) };
            if lane == 0 {
                add(common as usize, sum, count);
            }
            group = if group == common { NO_ROW } else { group };
        }
        if group != NO_ROW {
            add(group as usize, value, 1);
        }
    }
}
// ANCHOR_END: add_up

// ANCHOR: accumulate
/// A row's group is the number of filled slots before its own: `filled` has a bit for each slot, and
/// `starts` is the scan of its words' counts. Any number of blocks will do.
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

    let group_of = |row: u32| {
        let (word, bit) = (slots[row as usize] as usize / 32, slots[row as usize] % 32);
        starts[word] + (filled[word] & ((1 << bit) - 1)).count_ones()
    };
    let add_to = |sums: &[AtomicF64], counts: &[AtomicU32], group: usize, sum, count| {
        sums[group].fetch_add(sum, Relaxed);
        counts[group].fetch_add(count, Relaxed);
    };
    if sums.len() > FEW_GROUPS {
        return unsafe { add_up(values, group_of, |at, sum, n| add_to(sums, counts, at, sum, n)) };
    }
    // Few groups: this is chapter 6's histogram. Clear, add up in shared memory, and hand in.
    let mine = || shared_out(sums.len());
    unsafe {
        mine().for_each(|at| (SUMS[at], COUNTS[at]) = (MaybeUninit::new(0.0), MaybeUninit::new(0)));
        thread::sync_threads();
        let own_sums: &[AtomicF64; FEW_GROUPS] = &*(&raw const SUMS).cast();
        let own_counts: &[AtomicU32; FEW_GROUPS] = &*(&raw const COUNTS).cast();
        add_up(values, group_of, |at, sum, n| add_to(own_sums, own_counts, at, sum, n));
        thread::sync_threads();
        mine().for_each(|at| {
            add_to(sums, counts, at, SUMS[at].assume_init(), COUNTS[at].assume_init())
        });
    }
}
// ANCHOR_END: accumulate

/// A thread for each group. One with no values has a null mean.
#[kernel]
pub unsafe fn finish(
    sums: &[f64],
    counts: &[u32],
    wide_counts: *mut u64,
    means: *mut u64,
    validity: *mut u32,
) {
    let (len, group) = (sums.len() as u32, own_row(sums.len() as u32).map(|group| group as usize));
    if let Some(group) = group {
        unsafe { *wide_counts.add(group) = counts[group].into() };
    }
    let mean = group.filter(|at| counts[*at] > 0).map(|at| sums[at] / f64::from(counts[at]));
    unsafe { write_cell((means, validity), len, mean.map(f64::to_bits)) }
}
