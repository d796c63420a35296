//! Reading a column's rows, and writing a bit or a number for each.
//!
//! The methods of [`Cells`] trust that its addresses are those of a live column, that `row` is below
//! its `len`, and that it is of the kind that they read. Each kernel's `# Safety` asks for that.

#![allow(dead_code)]

use super::cells::{Cells, FLOAT, INT, TEXT, WORD_BITS};
use core::cmp::Ordering;
use cuda_std::thread;
use kernel_support::warp::{ALL_LANES, ballot};

// ANCHOR: own_row
/// This thread's row among `len`, or `None` for a spare thread.
#[inline(always)]
pub fn own_row(len: u32) -> Option<u32> {
    let row = thread::index_1d();
    if row < len { Some(row) } else { None }
}
// ANCHOR_END: own_row

// ANCHOR: write_bit
/// Writes this thread's bit of a bitmap of `len` rows.
///
/// # Safety
/// All 32 lanes must call it. `bitmap` must have room for a word for every 32 rows, rounded up.
#[inline(always)]
pub unsafe fn write_bit(bitmap: *mut u32, len: u32, bit: bool) {
    // A warp has 32 rows, so its vote is one whole word.
    let word = unsafe { ballot(ALL_LANES, bit) };
    // Every lane has that word. The one with the word's first row stores it.
    let row = thread::index_1d();
    if row < len && row.is_multiple_of(WORD_BITS) {
        unsafe { *bitmap.add((row / WORD_BITS) as usize) = word };
    }
}
// ANCHOR_END: write_bit

// ANCHOR: write_cell
/// Writes this thread's row of a new column: the 64 bits of a number, or a null for `None`.
///
/// # Safety
/// All 32 lanes must call it. `output` must have room for `len` values, and for `len` validity bits.
#[inline(always)]
pub unsafe fn write_cell(output: (*mut u64, *mut u32), len: u32, cell: Option<u64>) {
    let (values, validity) = output;
    if let Some(row) = own_row(len) {
        // A null keeps its place among the values, and gets a 0 there.
        unsafe { *values.add(row as usize) = cell.unwrap_or(0) };
    }
    unsafe { write_bit(validity, len, cell.is_some()) }
}
// ANCHOR_END: write_cell

// ANCHOR: map_rows
/// Makes a column from `function` of each row's numbers. Where an input is null, so is the result.
///
/// # Safety
/// As for `write_cell`. The inputs must be live columns of numbers, all of one length.
#[inline(always)]
pub unsafe fn map_rows<const N: usize>(
    inputs: [Cells; N],
    output: (*mut u64, *mut u32),
    function: impl Fn([f64; N]) -> f64,
) {
    let len = inputs[0].len;
    let mut cell = None;
    if let Some(row) = own_row(len) {
        // Does every input have a value in this row?
        let mut has_all = true;
        for input in 0..N {
            if !inputs[input].is_valid(row) {
                has_all = false;
                break;
            }
        }
        if has_all {
            let mut numbers = [0.0; N];
            for input in 0..N {
                numbers[input] = inputs[input].number(row);
            }
            cell = Some(function(numbers).to_bits());
        }
    }
    unsafe { write_cell(output, len, cell) }
}
// ANCHOR_END: map_rows

// ANCHOR: float_key
/// A whole number that sorts as `x` should, with every NaN last and the two zeros equal.
#[inline(always)]
pub fn float_key(x: f64) -> i64 {
    // Adding 0.0 turns -0.0 into 0.0.
    let bits = if x.is_nan() { i64::MAX } else { (x + 0.0).to_bits() as i64 };
    // A negative float's other bits grow as it falls, so flip them.
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
// ANCHOR_END: float_key

impl Cells {
    // ANCHOR: is_valid
    /// Whether the row has a value, and so is not null.
    #[inline(always)]
    pub fn is_valid(&self, row: u32) -> bool {
        // A column with no bitmap has no nulls.
        if self.validity == 0 {
            return true;
        }
        let bitmap = self.validity as *const u32;
        let word = unsafe { *bitmap.add((row / WORD_BITS) as usize) };
        // Move this row's bit down to the lowest place, and keep only that.
        (word >> (row % WORD_BITS)) & 1 == 1
    }
    // ANCHOR_END: is_valid

    // ANCHOR: number
    /// The 64 bits of the row's number, whether they mean an `i64` or an `f64`.
    #[inline(always)]
    pub fn bits(&self, row: u32) -> u64 {
        let values = self.values as *const u64;
        unsafe { *values.add(row as usize) }
    }

    /// The row's number, as a float.
    #[inline(always)]
    pub fn number(&self, row: u32) -> f64 {
        let bits = self.bits(row);
        if self.kind == INT { bits as i64 as f64 } else { f64::from_bits(bits) }
    }
    // ANCHOR_END: number

    // ANCHOR: text
    /// The bytes of the row's text.
    #[inline(always)]
    pub fn text(&self, row: u32) -> &[u8] {
        let offsets = self.offsets as *const u32;
        let bytes = self.values as *const u8;
        // A row ends where the next one starts.
        let start = unsafe { *offsets.add(row as usize) } as usize;
        let end = unsafe { *offsets.add((row + 1) as usize) } as usize;
        // Make a slice from an address and a length.
        unsafe { core::slice::from_raw_parts(bytes.add(start), end - start) }
    }
    // ANCHOR_END: text

    // ANCHOR: order
    /// Compares two rows that are not null. Both must be text, or both numbers.
    #[inline(always)]
    pub fn order(&self, row: u32, other: &Self, other_row: u32) -> Ordering {
        match (self.kind, other.kind) {
            // Byte by byte, as far as the first that differs.
            (TEXT, _) => self.text(row).iter().cmp(other.text(other_row)),
            (INT, INT) => {
                let ours = self.bits(row) as i64;
                let theirs = other.bits(other_row) as i64;
                ours.cmp(&theirs)
            }
            _ => {
                let ours = float_key(self.number(row));
                let theirs = float_key(other.number(other_row));
                ours.cmp(&theirs)
            }
        }
    }
    // ANCHOR_END: order

    // ANCHOR: hash
    /// The row's value, scrambled. It is the same for equal rows, and for all nulls.
    #[inline(always)]
    pub fn hash(&self, row: u32) -> u32 {
        /// A large odd number, with no pattern in its bits.
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        /// How far the earlier bytes of a text are turned aside, to make way for the next.
        const ROTATION: u32 = 23;

        // Boil the value down to 64 bits.
        let bits = match self.kind {
            _ if !self.is_valid(row) => 0,
            TEXT => {
                let mut bits: u64 = 1;
                for byte in self.text(row) {
                    bits = (bits.rotate_left(ROTATION) ^ u64::from(*byte)).wrapping_mul(ODD);
                }
                bits
            }
            FLOAT => float_key(self.number(row)) as u64,
            _ => self.bits(row),
        };
        // A shift carries high bits down, and a product carries low bits up. Do both, twice.
        let once = (bits ^ (bits >> 32)).wrapping_mul(ODD);
        let twice = (once ^ (once >> 29)).wrapping_mul(ODD);
        // The top half depends on every bit of the value.
        (twice >> 32) as u32
    }
    // ANCHOR_END: hash
}
