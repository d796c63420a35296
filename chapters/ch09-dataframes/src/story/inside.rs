//! The library's kernels, launched by hand on tables small enough to follow.

use anyhow::{Result, ensure};
use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use course::section;
use dataframes::{Frame, Test};
use gpu::{Buffer, Device, Stream};
use kernels::cells::{Cells, TEXT};
use kernels::{choosing, grouping};
use ops::each;
use std::sync::Arc;

/// Enough rows to need a second word of a mask.
const ROWS: usize = 40;

/// A column of zeros, but for its first six rows and rows 33 and 36.
fn delays(first: [Option<i64>; 6], row_33: i64, row_36: i64) -> ArrayRef {
    let mut rows = first.to_vec();
    rows.resize(ROWS, Some(0));
    rows[33] = Some(row_33);
    rows[36] = Some(row_36);
    Arc::new(Int64Array::from(rows))
}

pub fn a_filter(device: &Device) -> Result<()> {
    let left = delays([Some(853), Some(2), None, Some(700), Some(-1), Some(636)], 900, 610);
    let arrived = delays([Some(851), Some(11), None, None, Some(-18), Some(614)], 890, 605);
    let table = RecordBatch::try_from_iter([("dep_delay", left), ("arr_delay", arrived)])?;
    let table = Frame::from_arrow(device, &table)?;
    let limit: ArrayRef = Arc::new(Int64Array::from(vec![600]));
    let limit = Frame::from_arrow(device, &RecordBatch::try_from_iter([("limit", limit)])?)?;

    let stream = table.column("dep_delay")?.stream();
    let dep_delay = table.column("dep_delay")?.number_cells()?;
    let bound = limit.column("limit")?.number_cells()?;
    let mask = mark(stream, dep_delay, bound)?;
    let listed = list(stream, &mask)?;
    take(stream, table.column("arr_delay")?.number_cells()?, &listed)
}

fn mark(stream: &Stream, dep_delay: Cells, bound: Cells) -> Result<Buffer<u32>> {
    section("Marking by hand");
    // ANCHOR: mark
    let mut mask = stream.alloc(ROWS.div_ceil(32))?;
    let passes = Test::Greater as u32;
    // SAFETY: there is a thread and a bit for each row, and both columns hold numbers.
    unsafe { choosing::compare(stream, each(ROWS), dep_delay, passes, bound, &mut mask)? };
    // ANCHOR_END: mark
    let words = stream.clone_dtoh(&mask)?;
    for (at, word) in words.iter().enumerate() {
        println!("mask[{at}] = 0b{word:032b} = {word}");
    }
    ensure!(words == [41, 18], "the mask is wrong");
    Ok(mask)
}

fn list(stream: &Stream, mask: &Buffer<u32>) -> Result<Buffer<u32>> {
    section("Listing by hand");
    // ANCHOR: list
    let words = mask.len();
    let mut counts = stream.alloc(words + 1)?;
    // SAFETY: there is a thread and a count for each word, and one more.
    unsafe { choosing::count_bits(stream, each(words + 1), mask, &mut counts)? };
    let starts = ops::exclusive_scan(stream, &counts)?;

    // The host waits here, to learn how long the list is.
    let total = stream.clone_dtoh(&starts)?[words];
    let mut listed = stream.alloc(total as usize)?;
    // SAFETY: there is a thread for each row, and a place for each mark.
    unsafe { choosing::list_rows(stream, each(ROWS), mask, &starts, ROWS as u32, &mut listed)? };
    // ANCHOR_END: list
    let rows = stream.clone_dtoh(&listed)?;
    println!("counts = {:?}", stream.clone_dtoh(&counts)?);
    println!("starts = {:?}", stream.clone_dtoh(&starts)?);
    println!("listed = {rows:?}");
    ensure!(rows == [0, 3, 5, 33, 36], "the list is wrong");
    Ok(listed)
}

fn take(stream: &Stream, arr_delay: Cells, listed: &Buffer<u32>) -> Result<()> {
    section("Taking by hand");
    // ANCHOR: take
    let kept = listed.len();
    let mut values = stream.alloc(kept)?;
    let mut validity = stream.alloc(kept.div_ceil(32))?;
    // SAFETY: there is a thread, a value and a bit for each listed row.
    unsafe {
        choosing::take_numbers(stream, each(kept), arr_delay, listed, &mut values, &mut validity)?
    };
    // ANCHOR_END: take
    let values = stream.clone_dtoh(&values)?;
    let word = stream.clone_dtoh(&validity)?[0];
    println!("values = {values:?}");
    println!("validity[0] = {word:#b}");
    ensure!(values == [851, 0, 614, 890, 605] && word == 0b11101, "the wrong rows were taken");
    Ok(())
}

pub fn a_hash_table(device: &Device) -> Result<()> {
    section("A hash table by hand");
    let stream = &device.default_stream();
    // The column VX, UA, VX, WN, UA, in Arrow's layout.
    let bytes = stream.clone_htod(b"VXUAVXWNUA")?;
    let offsets = stream.clone_htod(&[0u32, 2, 4, 6, 8, 10])?;
    let keys = Cells {
        values: bytes.device_ptr(),
        offsets: offsets.device_ptr(),
        validity: 0,
        len: 5,
        kind: TEXT,
    };
    // ANCHOR: hash
    let mut table = stream.alloc_zeros(8)?;
    let mut is_full = stream.alloc_zeros(1)?;
    let mut slots = stream.alloc(5)?;
    let patience = 8;
    let config = each(5);
    // SAFETY: `slots` has a place for each row, and the other two are zeros.
    unsafe {
        grouping::find_slots(stream, config, keys, &mut table, patience, &mut is_full, &mut slots)?
    };
    // ANCHOR_END: hash
    let slots = stream.clone_dtoh(&slots)?;
    println!("table = {:?}", stream.clone_dtoh(&table)?);
    println!("slots = {slots:?}");
    // Either of the keys that collide may win slot 4.
    ensure!(slots == [4, 7, 4, 5, 7] || slots == [5, 7, 5, 4, 7], "the slots are wrong");
    Ok(())
}
