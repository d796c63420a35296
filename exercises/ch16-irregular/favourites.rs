//! Find each listener's favourite song. A sparse matrix in the CSR format has a row for each
//! listener and a column for each song. Its `values` say how often the song was played, which is at
//! least once. Write the column of each row's largest value, or `NO_SONG` for an empty row. Of
//! songs that tie, the lowest column wins. Within a row the columns rise.
//!
//! There is a warp for each row. As given, the kernel is right, but lane 0 reads the whole row, and
//! one listener has played thousands of songs. Share each row among the 32 lanes, so that their
//! loads are coalesced.
//!
//! A row with the columns `[2, 5, 9]` and the values `[4, 7, 7]` gives 5.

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
    // TODO: give every lane some of the entries, and then find the best of the lanes' best.
    if lane == 0 {
        for entry in start..end {
            let plays = values[entry];
            let song = columns[entry];
            if plays > most_plays {
                most_plays = plays;
                favourite = song;
            }
        }
    }

    if lane == 0 {
        unsafe { *songs.add(row) = favourite };
    }
}
