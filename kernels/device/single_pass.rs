//! An exclusive scan that reads and writes each number once: Merrill and Garland's *decoupled
//! look-back*. Sums wrap round at 2³².
//!
//! Each block scans one tile, and learns the sum of the tiles before it from a notice board.

#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/ticket.rs"]
mod ticket;
#[path = "common/together.rs"]
mod together;

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use cuda_std::{address_space, kernel, thread};
use kernel_support::warp::{ALL_LANES, ballot, shuffle};
use kernel_support::{launch_bounds, prefetch};
use quad::Quad;
use shapes::{NOTICE_SPACING, SCAN_THREADS, SCAN_TILE, SHORT_SCAN_THREADS, SHORT_SCAN_TILE};
use ticket::take_ticket;
use together::{LAST_LANE, block_scan, warp_and_lane, warp_scan};

// ANCHOR: constants
const LANES: usize = 32;
/// How many quads each thread holds.
const QUADS: usize = SCAN_TILE / 4 / SCAN_THREADS as usize;
/// How many numbers apart a thread's quads start: a quad for each lane, so that loads coalesce.
const GAP: usize = 4 * LANES;
/// How many blocks should fit on a multiprocessor at once.
const BLOCKS_PER_SM: u32 = 1024 / SCAN_THREADS;
// ANCHOR_END: constants

// ANCHOR: notices
/// A notice is a sum in its low half and one of these in its high half, or 0 until it is posted.
/// Since both halves move in one atomic access, no fence is needed.
const THIS_TILE: u64 = 1 << 32;
const ALL_SO_FAR: u64 = 2 << 32;
// ANCHOR_END: notices

// ANCHOR: look_back
/// Posts this tile's `total`, and returns the sum of all the tiles before it. Notices lie `SPACING` apart.
///
/// # Safety
/// All 32 lanes of one warp must call it. Each earlier tile must belong to a block that has started.
#[inline(always)]
unsafe fn look_back<const SPACING: usize>(board: &[AtomicU64], tile: usize, total: u32) -> u32 {
    let (_, lane) = warp_and_lane();
    let notice_of = |tile: usize| &board[tile * SPACING];
    if lane == 0 {
        notice_of(tile).store(THIS_TILE | u64::from(total), Relaxed);
    }
    let mut before = 0u32;
    let mut distance = lane + 1;
    loop {
        // ANCHOR: read_notices
        // Each lane reads one notice. Before tile 0 there is nothing, which is "all so far: 0".
        let notice =
            if distance <= tile { notice_of(tile - distance).load(Relaxed) } else { ALL_SO_FAR };
        let missing = unsafe { ballot(ALL_LANES, notice == 0) };
        if missing != 0 {
            continue;
        }
        // ANCHOR_END: read_notices
        // ANCHOR: add_notices
        // Add them up, as far as the nearest that already covers everything before it.
        let complete = unsafe { ballot(ALL_LANES, notice >= ALL_SO_FAR) };
        let last = complete.trailing_zeros().min(LAST_LANE);
        let running = unsafe { warp_scan(notice as u32) };
        let up_to_last = unsafe { shuffle(ALL_LANES, running, last) };
        before = before.wrapping_add(up_to_last);
        if complete != 0 {
            break;
        }
        distance += LANES;
        // ANCHOR_END: add_notices
    }
    if lane == 0 {
        let so_far = before.wrapping_add(total);
        notice_of(tile).store(ALL_SO_FAR | u64::from(so_far), Relaxed);
    }
    before
}
// ANCHOR_END: look_back

// ANCHOR: scan_in_warp
/// Scans a warp's numbers in place, and returns their total.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn scan_in_warp(numbers: &mut [[u32; 4]; QUADS]) -> u32 {
    // The sum of all the lanes' earlier quads.
    let mut carried = 0u32;
    for q in 0..QUADS {
        // The lanes scan the totals of their quads.
        let mut total = 0u32;
        for j in 0..4 {
            total = total.wrapping_add(numbers[q][j]);
        }
        let up_to_me = unsafe { warp_scan(total) };

        // Each lane then goes along its own quad, as the CPU would.
        let mut before = carried.wrapping_add(up_to_me).wrapping_sub(total);
        for j in 0..4 {
            let number = numbers[q][j];
            numbers[q][j] = before;
            before = before.wrapping_add(number);
        }
        let all_lanes = unsafe { shuffle(ALL_LANES, up_to_me, LAST_LANE) };
        carried = carried.wrapping_add(all_lanes);
    }
    carried
}
// ANCHOR_END: scan_in_warp

// ANCHOR: loads
/// Loads a thread's numbers, a quad at a time.
///
/// # Safety
/// `from` must be aligned as a quad is, and have `QUADS` quads to read, `GAP` numbers apart.
#[inline(always)]
unsafe fn load_quads(from: *const u32) -> [[u32; 4]; QUADS] {
    let mut numbers = [[0; 4]; QUADS];
    for q in 0..QUADS {
        let Quad(quad) = unsafe { *from.add(q * GAP).cast::<Quad<u32>>() };
        numbers[q] = quad;
    }
    numbers
}

/// Loads the same numbers one by one, with 0 for those past the end of the list.
///
/// # Safety
/// There must be `left` numbers to read at `from`.
#[inline(always)]
unsafe fn load_singly(from: *const u32, left: u32) -> [[u32; 4]; QUADS] {
    let mut numbers = [[0; 4]; QUADS];
    for q in 0..QUADS {
        let mut quad = [0; 4];
        for j in 0..4 {
            let place = q * GAP + j;
            quad[j] = if (place as u32) < left { unsafe { *from.add(place) } } else { 0 };
        }
        numbers[q] = quad;
    }
    numbers
}
// ANCHOR_END: loads

// ANCHOR: scan
/// Writes, for each number, the sum of all those before it.
///
/// # Safety
/// Launch a block of `SCAN_THREADS` threads for each `SCAN_TILE` numbers, along x. `output` must be
/// as long as `input`. `board` must be zeros: one for the tickets, and then one for each block.
#[kernel]
#[launch_bounds(SCAN_THREADS, BLOCKS_PER_SM)]
pub unsafe fn scan(input: &[u32], output: *mut u32, board: &[AtomicU64]) {
    unsafe { scan_tile::<SCAN_TILE, 1>(input, output, board, |_| {}) }
}

/// One block's part in the scan. It calls `meanwhile` with its tile's number, while that is on its way.
///
/// # Safety
/// As for [`scan`], with a thread for each 32 of a `TILE`'s numbers, and a board `SPACING` times as long.
#[inline(always)]
unsafe fn scan_tile<const TILE: usize, const SPACING: usize>(
    input: &[u32],
    output: *mut u32,
    board: &[AtomicU64],
    meanwhile: impl Fn(usize),
) {
    #[address_space(shared)]
    static mut BEFORE_TILE: MaybeUninit<u32> = MaybeUninit::uninit();

    // ANCHOR: first
    // Take a tile, and find this thread's first number in it.
    let tile = unsafe { take_ticket(|| board[0].fetch_add(1, Relaxed) as u32) };
    let (warp, lane) = warp_and_lane();
    let first = tile * TILE + warp * QUADS * GAP + 4 * lane;
    // ANCHOR_END: first

    // ANCHOR: load
    // Numbers can move as quads if both buffers are aligned, and this tile is a whole one.
    let is_aligned = (input.as_ptr().addr() | output.addr()).is_multiple_of(16);
    let is_wide = is_aligned && (tile + 1) * TILE <= input.len();
    // How many numbers there are from `first` on, as far as a tile's length.
    let left = input.len().saturating_sub(first).min(TILE) as u32;
    let exists = |q: usize, j: usize| ((q * GAP + j) as u32) < left;
    let from = input.as_ptr().wrapping_add(first);
    let to = output.wrapping_add(first);

    let mut numbers = unsafe { if is_wide { load_quads(from) } else { load_singly(from, left) } };
    // ANCHOR_END: load
    meanwhile(tile);

    // ANCHOR: levels
    // What comes before each number in its warp?
    let warp_total = unsafe { scan_in_warp(&mut numbers) };

    // What comes before this warp in the tile? Only the last lane brings its warp's total, so that
    // every lane learns the sum of the warps before.
    let brought = if lane == LAST_LANE as usize { warp_total } else { 0 };
    let (before_warp, total) = unsafe { block_scan(brought) };

    // What comes before this tile? Warp 0 finds out, and tells the rest.
    if warp == 0 {
        let before_tile = unsafe { look_back::<SPACING>(&board[SPACING..], tile, total) };
        if lane == 0 {
            unsafe { BEFORE_TILE = MaybeUninit::new(before_tile) };
        }
    }
    thread::sync_threads();
    let before_tile = unsafe { BEFORE_TILE.assume_init() };
    let before = before_tile.wrapping_add(before_warp);
    // ANCHOR_END: levels

    // ANCHOR: store
    // Add that to each number, and store them in the way that they were loaded.
    for (q, mut quad) in numbers.into_iter().enumerate() {
        for j in 0..4 {
            quad[j] = quad[j].wrapping_add(before);
        }
        if is_wide {
            unsafe { *to.add(q * GAP).cast::<Quad<u32>>() = Quad(quad) };
        }
        for (j, sum) in quad.into_iter().enumerate() {
            if !is_wide && exists(q, j) {
                unsafe { *to.add(q * GAP + j) = sum };
            }
        }
    }
    // ANCHOR_END: store
}
// ANCHOR_END: scan

// ANCHOR: prefetching
/// As `scan`, but each block also asks the L2 cache for the tile that is `ahead` tiles further on.
/// The memory then has work to do while blocks wait for each other.
///
/// # Safety
/// As for `scan`, with `SHORT_SCAN_THREADS` and `SHORT_SCAN_TILE`, and a board that is
/// `NOTICE_SPACING` times as long.
#[kernel]
#[launch_bounds(SHORT_SCAN_THREADS, 1024 / SHORT_SCAN_THREADS)]
pub unsafe fn prefetching(input: &[u32], output: *mut u32, board: &[AtomicU64], ahead: usize) {
    /// The numbers in a cache line. A tile has a line for each thread.
    const LINE: usize = 32;
    let ask_ahead = |tile: usize| {
        let later = (tile + ahead) * SHORT_SCAN_TILE + thread::thread_idx_x() as usize * LINE;
        if later < input.len() {
            prefetch(input.as_ptr().wrapping_add(later));
        }
    };
    unsafe { scan_tile::<SHORT_SCAN_TILE, NOTICE_SPACING>(input, output, board, ask_ahead) }
}
// ANCHOR_END: prefetching
