//! A radix sort's notice board: a row for each tile, and a column for each digit.

use super::shapes::DIGITS;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

// ANCHOR: look_back
/// A notice is a count in its low 30 bits and one of these above, or 0 until it is posted.
pub const THIS_TILE: u32 = 1 << 30;
pub const ALL_SO_FAR: u32 = 2 << 30;
/// The bits of a notice that hold its count.
pub const COUNT: u32 = THIS_TILE - 1;

/// How many notices a thread reads at once.
const WINDOW: usize = 4;

/// Adds up one digit's notices above `row`, as far as one that covers everything before it.
///
/// # Safety
/// `column` must point to a notice in the first row of a board that has more than `row` rows.
#[inline(always)]
pub unsafe fn look_back(column: *const AtomicU32, mut row: u32) -> u32 {
    let mut before = 0;
    loop {
        // Read the notices just above `row`, nearest first. There is none above row 0.
        let mut notices = [0; WINDOW];
        for j in 0..WINDOW {
            let above = row.saturating_sub(j as u32 + 1) as usize;
            notices[j] = unsafe { (*column.add(above * DIGITS)).load(Relaxed) };
        }
        for j in 0..WINDOW {
            if notices[j] == 0 {
                // It is not posted yet, so read again from here.
                break;
            }
            before += notices[j] & COUNT;
            if notices[j] >= ALL_SO_FAR {
                return before;
            }
            row -= 1;
        }
    }
}
// ANCHOR_END: look_back
