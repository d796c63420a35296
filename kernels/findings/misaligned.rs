//! The `misaligned` finding: a `u32` read from the middle of a run of bytes.

use cuda_std::{kernel, thread};

// ANCHOR: wrong
/// A record is 5 bytes: a tag, then a `u32`. Each thread reads one record's number.
///
/// # Safety
/// No launch is safe.
#[kernel]
pub unsafe fn unpack_by_cast(records: &[u8], output: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < records.len() / 5 {
        let number = records[5 * i + 1..].as_ptr().cast::<u32>();
        unsafe { *output.add(i) = *number };
    }
}
// ANCHOR_END: wrong

// ANCHOR: mended
/// Reads each record's number, wherever it lies.
///
/// # Safety
/// `output` must have room for one number a record.
#[kernel]
pub unsafe fn unpack(records: &[u8], output: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < records.len() / 5 {
        let number = records[5 * i + 1..].as_ptr().cast::<u32>();
        unsafe { *output.add(i) = number.read_unaligned() };
    }
}
// ANCHOR_END: mended
