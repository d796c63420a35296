//! Sorting and joining. Both work out row numbers, and then take those rows.

use super::Frame;
use crate::column::starts_and_total;
use crate::{Column, Kind, MOST_ROWS, check_same_device, each};
use anyhow::{Result, ensure};
use gpu::{Buffer, DeviceSlice, Stream};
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
    /// The rows' numbers, in the order of their values.
    fn sorted_rows(&self, order: Order) -> Result<Buffer<u32>> {
        if self.kind() == Kind::Text {
            return self.merge_sort(order);
        }
        match self.radix_sort(order) {
            // The merge sort gives the same order, slowly, in a third of the memory.
            Err(error) if matches!(error.downcast_ref(), Some(gpu::Error::OutOfMemory { .. })) => {
                self.merge_sort(order)
            }
            other => other,
        }
    }

    // ANCHOR: radix
    fn radix_sort(&self, order: Order) -> Result<Buffer<u32>> {
        let stream = &self.stream;
        let config = each(self.len());
        let descending = u32::from(order == Order::Descending);
        let mut keys = stream.alloc(self.len())?;
        let mut rows = stream.alloc(self.len())?;
        // SAFETY: there is a thread, and room, for each row.
        unsafe {
            ordering::sort_keys(stream, config, self.cells(), descending, &mut keys, &mut rows)?
        };
        ops::sort_pairs(stream, &mut keys, &mut rows)?;
        if self.may_have_nulls() {
            // No key is left over for a null, so sort again by that alone. Equal rows keep their order.
            unsafe { ordering::null_keys(stream, config, self.cells(), &rows, &mut keys)? };
            ops::sort_pairs(stream, &mut keys, &mut rows)?;
        }
        Ok(rows)
    }
    // ANCHOR_END: radix

    // ANCHOR: sort
    fn merge_sort(&self, order: Order) -> Result<Buffer<u32>> {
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
        // ANCHOR: matches
        let sorted = other.sorted_rows(Order::Ascending)?;
        // A search is quicker among numbers that have been put in order than through their rows.
        let is_worth_it = other.kind() != Kind::Text && other.len() >= 1 << 14;
        let in_order = is_worth_it.then(|| other.take(&sorted.as_view())).transpose()?;
        let mut theirs = in_order.as_ref().unwrap_or(other).cells();
        if !other.may_have_nulls() {
            theirs.validity = 0;
        }
        let through = sorted.slice(0..if is_worth_it { 0 } else { sorted.len() })?;
        let mut firsts = stream.alloc(len)?;
        // One more count, which stays 0, so that their scan ends in the total.
        let mut counts = stream.alloc_zeros(len + 1)?;
        unsafe {
            ordering::find_matches(
                stream,
                each(len),
                ours,
                theirs,
                &through,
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
