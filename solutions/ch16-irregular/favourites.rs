//! The lanes take the row's entries in turn, so each load is of 32 neighbours. A long row takes a
//! 32nd of the turns, and a short one leaves some lanes with nothing. Those bring 0 plays, which
//! loses to any song, and they still take part in the shuffles.
//!
//! What is reduced is a pair, so each round has two shuffles. The rule for ties has to be in that
//! reduction, since a lower lane does not always hold a lower column: entry 32 is lane 0's, and
//! entry 1 is lane 1's. Within a lane, `>` is enough, because it meets its columns in rising order.

use cuda_std::{kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The threads in a warp.
const LANES: usize = 32;
/// The favourite of a listener who has played nothing.
const NO_SONG: u32 = u32::MAX;

/// Writes the column of each row's largest value.
///
/// # Safety
/// Blocks must be whole warps, along x. `songs` must have room for a number for each row.
#[kernel]
pub unsafe fn favourites(offsets: &[u32], columns: &[u32], values: &[u32], songs: *mut u32) {
    let row = thread::index_1d() as usize / LANES;
    let lane = thread::index_1d() as usize % LANES;
    // A warp's lanes have the same row, so they all leave or all stay.
    if row + 1 >= offsets.len() {
        return;
    }
    let start = offsets[row] as usize;
    let end = offsets[row + 1] as usize;

    let mut most_plays = 0;
    let mut favourite = NO_SONG;
    // Each lane finds the best of every 32nd entry.
    for entry in (start + lane..end).step_by(LANES) {
        let plays = values[entry];
        let song = columns[entry];
        if plays > most_plays {
            most_plays = plays;
            favourite = song;
        }
    }

    // In each round, a lane keeps the better of its own song and its partner's.
    for bit in [16, 8, 4, 2, 1] {
        let plays = unsafe { shuffle_xor(ALL_LANES, most_plays, bit) };
        let song = unsafe { shuffle_xor(ALL_LANES, favourite, bit) };
        let wins_a_tie = plays == most_plays && song < favourite;
        if plays > most_plays || wins_a_tie {
            most_plays = plays;
            favourite = song;
        }
    }

    if lane == 0 {
        unsafe { *songs.add(row) = favourite };
    }
}
