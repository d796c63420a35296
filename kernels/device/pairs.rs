//! A radix sort of 64-bit keys that carries a value with each: `radix.rs`, with more to move.

#[path = "common/board.rs"]
mod board;
#[path = "common/digits.rs"]
mod digits;
#[path = "common/pieces.rs"]
mod pieces;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/tally.rs"]
mod tally;
#[path = "common/ticket.rs"]
mod ticket;
#[path = "common/together.rs"]
mod together;

use board::{ALL_SO_FAR, COUNT, THIS_TILE, look_back};
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{address_space, kernel, thread};
use digits::rank;
use kernel_support::launch_bounds;
use pieces::Turns;
use shapes::{DIGITS, HISTOGRAM_THREADS, PAIRS_PASSES, PAIRS_TILE, SORT_THREADS};
use tally::Tally;
use ticket::take_ticket;
use together::{block_scan, warp_and_lane};

const LANES: usize = 32;
const THREADS: usize = SORT_THREADS as usize;
const WARPS: usize = THREADS / LANES;
/// How many pairs each thread holds.
const PAIRS: usize = PAIRS_TILE / THREADS;

/// The digit by which `pass` sorts: the lowest in pass 0.
#[inline(always)]
fn digit_of(key: u64, pass: u32) -> usize {
    (key >> (DIGITS.ilog2() * pass)) as usize % DIGITS
}

/// Adds to `counts[pass * DIGITS + digit]` the keys that have that digit in that pass.
///
/// # Safety
/// Launch any number of blocks of `HISTOGRAM_THREADS` threads, along x. `counts` must hold
/// `PAIRS_PASSES * DIGITS` numbers.
#[kernel]
#[launch_bounds(HISTOGRAM_THREADS, 2)]
pub unsafe fn count_digits(keys: &[u64], counts: &[AtomicU32]) {
    /// A tally has room for this many copies of the eight passes' bins.
    const COPIES: usize = 4;

    let tally = unsafe { Tally::<COPIES>::new() };
    let threads = (thread::grid_dim_x() * HISTOGRAM_THREADS) as usize;
    for i in (thread::index_1d() as usize..keys.len()).step_by(threads) {
        let key = keys[i];
        for pass in 0..PAIRS_PASSES {
            tally.count(pass * DIGITS + digit_of(key, pass as u32));
        }
    }
    tally.hand_in(counts);
}

/// From each warp's counts of this thread's digit, works out where its keys go. `seen` is left
/// holding where each warp's run starts in the tile. Returns the run's start, and its length.
///
/// # Safety
/// Every thread of the block must call it, after a barrier. `seen` must be `WARPS` rows of `DIGITS`.
#[inline(always)]
unsafe fn find_runs(seen: *mut u16, notice: &AtomicU32) -> (u32, u32) {
    let own_column = unsafe { seen.add(thread::thread_idx_x() as usize) };
    let mut count = 0;
    for w in 0..WARPS {
        count += u32::from(unsafe { *own_column.add(w * DIGITS) });
    }
    notice.store(THIS_TILE | count, Relaxed);

    let (start, _) = unsafe { block_scan(count) };
    let mut warp_start = start as u16;
    for w in 0..WARPS {
        warp_start += unsafe { own_column.add(w * DIGITS).replace(warp_start) };
    }
    thread::sync_threads();
    (start, count)
}

/// Orders the pairs by one digit of their keys, and keeps the order of those whose digit is the same.
///
/// # Safety
/// Launch a block of `SORT_THREADS` threads for each `PAIRS_TILE` keys, of which there must be fewer
/// than 2³⁰. The other three lists must be as long as `keys`. `board` must be as `radix::sort_pass` asks.
#[kernel]
#[launch_bounds(SORT_THREADS, 3)]
pub unsafe fn sort_pass(
    keys: &[u64],
    values: *const u32,
    moved_keys: *mut u64,
    moved_values: *mut u32,
    pass: u32,
    board: &[AtomicU32],
) {
    /// For each warp and digit: how many such keys it has, and later where they start in the tile.
    #[address_space(shared)]
    static mut SEEN: MaybeUninit<[[u16; DIGITS]; WARPS]> = MaybeUninit::uninit();
    /// The block's keys, in the order of their digits; and their values.
    #[address_space(shared)]
    static mut TILE_KEYS: MaybeUninit<[u64; PAIRS_TILE]> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut TILE_VALUES: MaybeUninit<[u32; PAIRS_TILE]> = MaybeUninit::uninit();
    /// For each digit, what to add to a pair's place in the tile to get its place in the output.
    #[address_space(shared)]
    static mut SHIFTS: MaybeUninit<[u32; DIGITS]> = MaybeUninit::uninit();

    let seen = (&raw mut SEEN).cast::<u16>();
    let tile_keys = (&raw mut TILE_KEYS).cast::<u64>();
    let tile_values = (&raw mut TILE_VALUES).cast::<u32>();
    let shifts = (&raw mut SHIFTS).cast::<u32>();
    let (warp, lane) = warp_and_lane();
    let own_seen = seen.wrapping_add(warp * DIGITS);
    for digit in (lane..DIGITS).step_by(LANES) {
        unsafe { *own_seen.add(digit) = 0 };
    }

    // 1. Take a tile. Past the end, the largest key stands in: it sorts last, and is never written.
    let tile = unsafe { take_ticket(|| board[board.len() - 1].fetch_add(1, Relaxed)) };
    let tile_start = tile * PAIRS_TILE;
    let tile_len = (keys.len() - tile_start).min(PAIRS_TILE);
    let first = (warp * LANES * PAIRS + lane) as u32;
    let turns = Turns { first, step: LANES as u32, end: tile_len as u32 };
    let own_keys: [u64; PAIRS] = unsafe { turns.load(keys.as_ptr().add(tile_start), 1, u64::MAX) };

    // 2. Rank each key among those in this warp that have its digit.
    let mut ranks = [0; PAIRS];
    for j in 0..PAIRS {
        ranks[j] = unsafe { rank(digit_of(own_keys[j], pass), own_seen) };
    }
    thread::sync_threads();

    // 3. Thread d looks after digit d.
    let thread = thread::thread_idx_x() as usize;
    let row = tile + 1;
    let notice = &board[row * DIGITS + thread];
    let (start, count) = unsafe { find_runs(seen, notice) };

    // ANCHOR: place
    // 4. Put each key in its place in the tile, and its value in the same place.
    let own_values: [u32; PAIRS] = unsafe { turns.load(values.add(tile_start), 1, 0) };
    for j in 0..PAIRS {
        let run_start = unsafe { *own_seen.add(digit_of(own_keys[j], pass)) };
        let place = usize::from(run_start) + ranks[j] as usize;
        unsafe { *tile_keys.add(place) = own_keys[j] };
        unsafe { *tile_values.add(place) = own_values[j] };
    }
    // ANCHOR_END: place

    // 5. Learn where this tile's run of digit d starts in the output, and tell the later tiles.
    let before = unsafe { look_back(board.as_ptr().add(thread), row as u32) };
    notice.store(ALL_SO_FAR | ((before + count) & COUNT), Relaxed);
    unsafe { *shifts.add(thread) = before.wrapping_sub(start) };
    thread::sync_threads();

    // 6. Write out, with neighbouring threads on neighbouring places.
    for j in 0..PAIRS {
        let place = j * THREADS + thread;
        let key = unsafe { *tile_keys.add(place) };
        let shift = unsafe { *shifts.add(digit_of(key, pass)) };
        let to = shift.wrapping_add(place as u32) as usize;
        if place < tile_len {
            unsafe { *moved_keys.add(to) = key };
            unsafe { *moved_values.add(to) = *tile_values.add(place) };
        }
    }
}
