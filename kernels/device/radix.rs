//! A radix sort of `f32` keys, 8 bits at a time: Adinets and Merrill's *Onesweep*.
//!
//! One launch counts every digit. Then each pass reads and writes the keys once: a block sorts a
//! tile in shared memory, and learns from a notice board where each digit's run belongs.

#[path = "common/board.rs"]
mod board;
#[path = "common/digits.rs"]
mod digits;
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
use digits::{digit_of, key_of, ordered, rank};
use kernel_support::launch_bounds;
use shapes::{DIGITS, HISTOGRAM_THREADS, SORT_PASSES, SORT_THREADS, SORT_TILE};
use tally::Tally;
use ticket::take_ticket;
use together::{block_scan, warp_and_lane};

// ANCHOR: constants
const LANES: usize = 32;
const THREADS: usize = SORT_THREADS as usize;
const WARPS: usize = THREADS / LANES;
/// How many keys each thread holds.
const KEYS: usize = SORT_TILE / THREADS;
/// How many blocks should fit on a multiprocessor at once.
const BLOCKS_PER_SM: u32 = 2;
// ANCHOR_END: constants

// ANCHOR: counting
/// How many keys a thread asks for before it counts any.
const IN_FLIGHT: usize = 4;
/// A tally has room for this many copies of the four passes' bins.
const COPIES: usize = 8;

/// Adds to `counts[pass * DIGITS + digit]` the keys that have that digit in that pass.
///
/// # Safety
/// Launch any number of blocks of `HISTOGRAM_THREADS` threads, along x. `counts` must hold
/// `SORT_PASSES * DIGITS` numbers.
#[kernel]
#[launch_bounds(HISTOGRAM_THREADS, BLOCKS_PER_SM)]
pub unsafe fn count_digits(keys: &[f32], counts: &[AtomicU32]) {
    let tally = unsafe { Tally::<COPIES>::new() };
    let threads = (thread::grid_dim_x() * HISTOGRAM_THREADS) as usize;
    let mut first = thread::index_1d() as usize;
    while first < keys.len() {
        // Ask for a batch of keys.
        let mut batch = [0.0; IN_FLIGHT];
        for j in 0..IN_FLIGHT {
            let i = first + j * threads;
            batch[j] = if i < keys.len() { keys[i] } else { 0.0 };
        }
        // Count each key four times, once by each of its digits.
        for j in 0..IN_FLIGHT {
            let i = first + j * threads;
            if i < keys.len() {
                for pass in 0..SORT_PASSES {
                    let digit = digit_of(ordered(batch[j]), pass as u32);
                    tally.count(pass * DIGITS + digit);
                }
            }
        }
        first += IN_FLIGHT * threads;
    }
    tally.hand_in(counts);
}

/// Posts where each digit starts, in the first row of each pass's board.
///
/// # Safety
/// Launch a block of `DIGITS` threads for each pass. `counts` must be what `count_digits` made, and
/// `boards` the passes' boards, one after another.
#[kernel]
pub unsafe fn post_starts(counts: &[u32], boards: &[AtomicU32]) {
    let i = thread::index_1d() as usize;
    let (start, _) = unsafe { block_scan(counts[i]) };
    let pass = thread::block_idx_x() as usize;
    let board_len = boards.len() / thread::grid_dim_x() as usize;
    let digit = thread::thread_idx_x() as usize;
    boards[pass * board_len + digit].store(ALL_SO_FAR | start, Relaxed);
}
// ANCHOR_END: counting

// ANCHOR: sort_pass
/// Orders the keys by one digit, and keeps the order of those whose digit is the same.
///
/// # Safety
/// Launch a block of `SORT_THREADS` threads for each `SORT_TILE` keys, of which there must be fewer
/// than 2³⁰. `output` must be as long as `input`. `board` must be the row of `DIGITS` that
/// `post_starts` wrote, a row of zeros for each block, and one more zero for the tickets.
#[kernel]
#[launch_bounds(SORT_THREADS, BLOCKS_PER_SM)]
pub unsafe fn sort_pass(input: &[f32], output: *mut f32, pass: u32, board: &[AtomicU32]) {
    /// For each warp and digit: how many such keys it has, and later where they start in `SORTED`.
    #[address_space(shared)]
    static mut SEEN: MaybeUninit<[[u16; DIGITS]; WARPS]> = MaybeUninit::uninit();
    /// The block's tile of keys, in the order of their digits.
    #[address_space(shared)]
    static mut SORTED: MaybeUninit<[u32; SORT_TILE]> = MaybeUninit::uninit();
    /// For each digit, what to add to a key's place in `SORTED` to get its place in the output.
    #[address_space(shared)]
    static mut SHIFTS: MaybeUninit<[u32; DIGITS]> = MaybeUninit::uninit();

    let thread = thread::thread_idx_x() as usize;
    let (warp, lane) = warp_and_lane();
    let seen = (&raw mut SEEN).cast::<u16>();
    let sorted = (&raw mut SORTED).cast::<u32>();
    let shifts = (&raw mut SHIFTS).cast::<u32>();

    // ANCHOR: load
    // 1. Each warp clears its row of `SEEN`. The block takes a tile, and loads its keys.
    let my_seen = seen.wrapping_add(warp * DIGITS);
    for j in 0..DIGITS / LANES {
        unsafe { *my_seen.add(j * LANES + lane) = 0 };
    }
    let tile = unsafe { take_ticket(|| board[board.len() - 1].fetch_add(1, Relaxed)) };
    let tile_start = tile * SORT_TILE;
    let tile_len = (input.len() - tile_start).min(SORT_TILE) as u32;
    let first = warp * LANES * KEYS + lane;
    let from = input.as_ptr().wrapping_add(tile_start + first);
    let mut floats = [0.0; KEYS];
    for k in 0..KEYS {
        // Past the end, the largest key stands in. It sorts last, and is never written.
        let exists = tile_len > (first + k * LANES) as u32;
        floats[k] = if exists { unsafe { *from.add(k * LANES) } } else { key_of(u32::MAX) };
    }
    let mut keys = [0; KEYS];
    for k in 0..KEYS {
        keys[k] = ordered(floats[k]);
    }
    // ANCHOR_END: load

    // ANCHOR: ranks
    // 2. Rank each key among those in this warp that have its digit.
    let mut ranks = [0; KEYS];
    for k in 0..KEYS {
        let digit = digit_of(keys[k], pass);
        ranks[k] = unsafe { rank(digit, my_seen) };
    }
    thread::sync_threads();
    // ANCHOR_END: ranks

    // ANCHOR: count
    // 3. Thread d looks after digit d. It adds up the warps' counts of it, and posts the sum.
    let column = unsafe { board.as_ptr().add(thread) };
    let row = tile + 1;
    let mut counts = [0; WARPS];
    for w in 0..WARPS {
        counts[w] = unsafe { *seen.add(w * DIGITS + thread) };
    }
    let mut count = 0;
    for w in 0..WARPS {
        count += u32::from(counts[w]);
    }
    let my_notice = unsafe { &*column.add(row * DIGITS) };
    my_notice.store(THIS_TILE | count, Relaxed);

    // Its keys come after those with smaller digits, with warp 0's first.
    let (start, _) = unsafe { block_scan(count) };
    let mut warp_start = start as u16;
    for w in 0..WARPS {
        unsafe { *seen.add(w * DIGITS + thread) = warp_start };
        warp_start += counts[w];
    }
    thread::sync_threads();
    // ANCHOR_END: count

    // ANCHOR: place
    // 4. Put each key in its place in `SORTED`.
    for k in 0..KEYS {
        let digit = digit_of(keys[k], pass);
        let place = u32::from(unsafe { *my_seen.add(digit) }) + ranks[k];
        unsafe { *sorted.add(place as usize) = keys[k] };
    }
    // ANCHOR_END: place

    // ANCHOR: shift
    // 5. Learn where this tile's run of digit d starts in the output, and tell the later tiles.
    let before = unsafe { look_back(column, row as u32) };
    my_notice.store(ALL_SO_FAR | ((before + count) & COUNT), Relaxed);
    unsafe { *shifts.add(thread) = before.wrapping_sub(start) };
    thread::sync_threads();
    // ANCHOR_END: shift

    // ANCHOR: write
    // 6. Write out. Neighbouring threads take neighbours in `SORTED`, so the writes coalesce.
    for k in 0..KEYS {
        let place = k * THREADS + thread;
        let key = unsafe { *sorted.add(place) };
        let shift = unsafe { *shifts.add(digit_of(key, pass)) };
        let to = shift.wrapping_add(place as u32);
        if (place as u32) < tile_len {
            unsafe { *output.add(to as usize) = key_of(key) };
        }
    }
    // ANCHOR_END: write
}
// ANCHOR_END: sort_pass
