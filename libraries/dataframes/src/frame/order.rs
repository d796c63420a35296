//! Sorting and joining. Both work out row numbers, and then take those rows.

use super::Frame;
use crate::column::starts_and_total;
use crate::{Column, Kind, MOST_ROWS, check_same_device, each};
use anyhow::{Result, ensure};
use gpu::{Buffer, Stream};
use kernels::ordering;

/// Which way to sort. Nulls come last either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Least first.
    Ascending,
    /// Greatest first.
    Descending,
}

/// What becomes of a row that has no match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Join {
    /// It is left out.
    Inner,
    /// It stays, with nulls for the other table's columns.
    Left,
}

/// For each row of one column: its first match among the `sorted` rows of another, and how many.
pub(crate) struct Matches {
    pub firsts: Buffer<u32>,
    counts: Buffer<u32>,
    sorted: Buffer<u32>,
}

pub(super) fn numbered(stream: &Stream, len: usize) -> Result<Buffer<u32>> {
    let mut rows = stream.alloc(len)?;
    // SAFETY: there is a thread, and room, for each row; as in each launch below.
    unsafe { ordering::number_rows(stream, each(len), len as u32, &mut rows)? };
    Ok(rows)
}

impl Column {
    // ANCHOR: sort
    /// The rows' numbers, in the order of their values.
    fn sorted_rows(&self, order: Order) -> Result<Buffer<u32>> {
        let stream = &self.stream;
        let keys = self.cells();
        let len = self.len();
        let descending = u32::from(order == Order::Descending);
        // 0, 1, 2 and so on, which is sorted in runs of 1.
        let mut rows = numbered(stream, len)?;
        let mut merged = stream.alloc(len)?;
        let mut run = 1;
        while run < len as u32 {
            // SAFETY: there is a thread, and room, for each row.
            unsafe {
                ordering::merge(stream, each(len), keys, descending, &rows, run, &mut merged)?
            };
            // This launch's output is the next one's input.
            std::mem::swap(&mut rows, &mut merged);
            run *= 2;
        }
        Ok(rows)
    }
    // ANCHOR_END: sort

    pub(crate) fn matches(&self, other: &Self, at_least: u32) -> Result<Matches> {
        let stream = &self.stream;
        let len = self.len();
        let ours = self.cells();
        let theirs = other.cells();
        // ANCHOR: matches
        let sorted = other.sorted_rows(Order::Ascending)?;
        let mut firsts = stream.alloc(len)?;
        // One more count, which stays 0, so that their scan ends in the total.
        let mut counts = stream.alloc_zeros(len + 1)?;
        unsafe {
            ordering::find_matches(
                stream,
                each(len),
                ours,
                theirs,
                &sorted,
                at_least,
                &mut firsts,
                &mut counts,
            )?
        };
        // ANCHOR_END: matches
        Ok(Matches { firsts, counts, sorted })
    }
}

impl Frame {
    /// Equal rows keep their order. NaNs come after the numbers, and nulls last. Text goes by its bytes.
    pub fn sort_by(&self, name: &str, order: Order) -> Result<Self> {
        self.take(&self.column(name)?.sorted_rows(order)?)
    }

    /// Each row beside each row of `other` that has the same `key`, in this table's order. A null
    /// key matches nothing.
    pub fn join(&self, other: &Self, key: &str, join: Join) -> Result<Self> {
        let (ours, (name, theirs)) = (self.column(key)?, other.named(key)?);
        let (stream, left, right) = (&ours.stream, ours.kind(), theirs.kind());
        check_same_device(stream, &theirs.stream)?;
        ensure!(
            (left == Kind::Text) == (right == Kind::Text),
            "`{key}` is {left} in one table, and {right} in the other"
        );
        let Matches { firsts, counts, sorted } =
            ours.matches(theirs, (join == Join::Left).into())?;
        // ANCHOR: pair_up
        let (starts, total) = starts_and_total(stream, &counts)?;
        ensure!(total <= MOST_ROWS, "the join has {total} rows, and the limit is {MOST_ROWS}");
        let mut lefts = stream.alloc(total)?;
        let mut rights = stream.alloc(total)?;
        unsafe {
            ordering::pair_up(
                stream,
                each(ours.len()),
                &firsts,
                &starts,
                &sorted,
                &mut lefts,
                &mut rights,
            )?
        };
        // ANCHOR_END: pair_up
        let rest = Self(other.0.iter().filter(|(own, _)| own != name).cloned().collect());
        Self::new([self.take(&lefts)?.0, rest.take(&rights)?.0].concat())
    }
}
