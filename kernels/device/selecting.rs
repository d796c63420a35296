//! A filter's first steps, tuned: `choosing.rs`, with more loads in flight and fewer launches.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/pieces.rs"]
mod pieces;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/rows.rs"]
mod rows;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/together.rs"]
mod together;

use cells::{Cells, EQUAL, GREATER, INT, LESS, ROWS_EACH, UNORDERED, WORD_BITS};
use core::cmp::Ordering;
use cuda_std::{kernel, thread};
use kernel_support::launch_bounds;
use kernel_support::warp::{ALL_LANES, ballot, shuffle};
use pieces::Turns;
use shapes::LISTING_THREADS;
use together::block_scan;

/// How one number compares with another. Each is its kind and its bits.
#[inline(always)]
fn outcome(a: (u32, u64), b: (u32, u64)) -> u32 {
    let float = |(kind, bits): (u32, u64)| {
        if kind == INT { bits as i64 as f64 } else { f64::from_bits(bits) }
    };
    let order = match (a, b) {
        ((INT, a), (INT, b)) => Some((a as i64).cmp(&(b as i64))),
        _ => float(a).partial_cmp(&float(b)),
    };
    match order {
        Some(Ordering::Less) => LESS,
        Some(Ordering::Equal) => EQUAL,
        Some(Ordering::Greater) => GREATER,
        None => UNORDERED,
    }
}

/// Marks the rows whose comparison with a number, of that `kind` and those `bits`, `passes`.
///
/// # Safety
/// Launch a thread for each `ROWS_EACH` rows, in blocks of whole warps. `column` must be a live column
/// of numbers, and `mask` must have room for a bit for each row.
#[kernel]
pub unsafe fn compare(column: Cells, passes: u32, kind: u32, bits: u64, mask: *mut u32) {
    // A warp makes a few words of the mask, and asks for all their rows at once.
    let lane = thread::index_1d() % WORD_BITS;
    let first = (thread::index_1d() - lane) * ROWS_EACH as u32 + lane;
    let turns = Turns { first, step: WORD_BITS, end: column.len };
    let batch: [u64; ROWS_EACH] = unsafe { turns.load(column.values as *const u64, 1, 0) };
    for j in 0..ROWS_EACH {
        let row = turns.after(j).first;
        let has_value = row < column.len && column.is_valid(row);
        let is_marked = has_value && outcome((column.kind, batch[j]), (kind, bits)) & passes != 0;
        let word = unsafe { ballot(ALL_LANES, is_marked) };
        if lane == 0 && row < column.len {
            unsafe { *mask.add((row / WORD_BITS) as usize) = word };
        }
    }
}

/// This thread's word of the mask, which has no marks past its end.
#[inline(always)]
fn own_word(mask: &[u32]) -> u32 {
    mask.get(thread::index_1d() as usize).copied().unwrap_or(0)
}

/// Counts the marks in each block's words.
///
/// # Safety
/// Launch a thread for each word, in blocks of `LISTING_THREADS`. `counts` must have room for a number
/// for each block.
#[kernel]
#[launch_bounds(LISTING_THREADS)]
pub unsafe fn count_marks(mask: &[u32], counts: *mut u32) {
    let (_, total) = unsafe { block_scan(own_word(mask).count_ones()) };
    if thread::thread_idx_x() == 0 {
        unsafe { *counts.add(thread::block_idx_x() as usize) = total };
    }
}

/// Lists the numbers of the marked rows, in order.
///
/// # Safety
/// Launch as for `count_marks`, which must have made `counts`. `listed` must have room for their total.
#[kernel]
#[launch_bounds(LISTING_THREADS)]
pub unsafe fn list_marked(mask: &[u32], counts: *const u32, listed: *mut u32) {
    // There are so few counts that each block can add up those before it for itself.
    let mut own_share = 0;
    for earlier in (thread::thread_idx_x()..thread::block_idx_x()).step_by(LISTING_THREADS as usize)
    {
        own_share += unsafe { *counts.add(earlier as usize) };
    }
    let (_, before_block) = unsafe { block_scan(own_share) };
    thread::sync_threads();
    let word = own_word(mask);
    let (before_word, _) = unsafe { block_scan(word.count_ones()) };

    // The warp takes its lanes' words in turn, with a lane for each bit, so that its stores coalesce.
    let lane = thread::index_1d() % WORD_BITS;
    let first_word = thread::index_1d() - lane;
    let own_bit = 1 << lane;
    for turn in 0..WORD_BITS {
        let marks = unsafe { shuffle(ALL_LANES, word, turn) };
        let start = before_block + unsafe { shuffle(ALL_LANES, before_word, turn) };
        if marks & own_bit != 0 {
            let place = start + (marks & (own_bit - 1)).count_ones();
            unsafe { *listed.add(place as usize) = (first_word + turn) * WORD_BITS + lane };
        }
    }
}
