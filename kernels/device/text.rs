//! Upper-casing a column.

#[path = "common/cells.rs"]
mod cells;
#[path = "common/rows.rs"]
mod rows;

use cells::Cells;
use cuda_std::kernel;
use rows::own_row;

// ANCHOR: upper_lengths
/// The first pass: how many bytes each row will take in upper case.
///
/// # Safety
/// Launch a thread for each row. `column` must be a live column of valid UTF-8, and `lengths` must
/// have room for a number for each row.
#[kernel]
pub unsafe fn upper_lengths(column: Cells, lengths: *mut u32) {
    let Some(row) = own_row(column.len) else { return };
    let letters = unsafe { core::str::from_utf8_unchecked(column.text(row)) };
    let mut length = 0;
    for letter in letters.chars() {
        // One letter may have several capitals, as "ß" has "SS".
        for capital in letter.to_uppercase() {
            length += capital.len_utf8() as u32;
        }
    }
    unsafe { *lengths.add(row as usize) = length };
}
// ANCHOR_END: upper_lengths

// ANCHOR: upper_text
/// The second pass: writes each row in upper case.
///
/// # Safety
/// Launch a thread for each row, with the `column` that `upper_lengths` had. `offsets` must be the
/// exclusive scan of its lengths, and `text` must have room for their total.
#[kernel]
pub unsafe fn upper_text(column: Cells, offsets: &[u32], text: *mut u8) {
    let Some(row) = own_row(column.len) else { return };
    // Where this row's next byte goes.
    let mut at = offsets[row as usize] as usize;
    let letters = unsafe { core::str::from_utf8_unchecked(column.text(row)) };
    for letter in letters.chars() {
        for capital in letter.to_uppercase() {
            let length = capital.len_utf8();
            let room = unsafe { core::slice::from_raw_parts_mut(text.add(at), length) };
            capital.encode_utf8(room);
            at += length;
        }
    }
}
// ANCHOR_END: upper_text
