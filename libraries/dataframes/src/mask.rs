//! A bit for each row, to choose rows with.

use crate::column::starts_and_total;
use crate::{Column, Value, check_same_device, each};
use anyhow::{Result, ensure};
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::cells::{EQUAL, FLOAT, GREATER, INT, LESS, NO_ROW, ROWS_EACH, UNORDERED};
use kernels::shapes::LISTING_THREADS;
use kernels::{choosing, selecting};

/// A bit for each row, on the device, that says whether the row is chosen.
pub struct Mask {
    pub(crate) stream: Stream,
    pub(crate) len: usize,
    pub(crate) words: Buffer<u32>,
}

// ANCHOR: test
/// A null passes no test. A NaN passes only `NotEqual`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Test {
    /// `<`
    Less = LESS,
    /// `<=`
    AtMost = LESS | EQUAL,
    /// `==`
    Equal = EQUAL,
    /// `!=`
    NotEqual = LESS | GREATER | UNORDERED,
    /// `>=`
    AtLeast = EQUAL | GREATER,
    /// `>`
    Greater = GREATER,
}
// ANCHOR_END: test

impl Column {
    /// The rows that pass `test` against `value`.
    pub fn compare<'v>(&self, test: Test, value: impl Into<Value<'v>>) -> Result<Mask> {
        let (stream, value) = (&self.stream, value.into());
        let number = match value {
            Value::Int(x) => Some((INT, x as u64)),
            Value::Float(x) => Some((FLOAT, x.to_bits())),
            Value::Text(_) => None,
        };
        if let (Some((kind, bits)), Ok(cells)) = (number, self.number_cells()) {
            // A number travels as an argument, which saves a copy and a wait.
            let config = each(self.len().div_ceil(ROWS_EACH));
            // SAFETY: there is a thread for each few rows, and a bit for each row.
            return Mask::filled(stream, self.len(), |words| unsafe {
                selecting::compare(stream, config, cells, test as u32, kind, bits, words)
            });
        }
        let bound = self.beside(&[value])?;
        // SAFETY: there is a thread and a bit for each row, as in each launch below.
        Mask::filled(stream, self.len(), |words| unsafe {
            choosing::compare(
                stream,
                each(self.len()),
                self.cells(),
                test as u32,
                bound.cells(),
                words,
            )
        })
    }

    /// The rows that equal one of `values`.
    pub fn is_in<'v>(&self, values: impl IntoIterator<Item: Into<Value<'v>>>) -> Result<Mask> {
        let set = self.beside(&values.into_iter().map(Into::into).collect::<Vec<_>>())?;
        Mask::where_not(&self.stream, &self.matches(&set, 0)?.firsts, NO_ROW)
    }

    /// The rows that have no value.
    pub fn is_null(&self) -> Result<Mask> {
        self.mark_nulls(true)
    }

    /// The rows that have a value, even NaN.
    pub fn is_not_null(&self) -> Result<Mask> {
        self.mark_nulls(false)
    }

    fn mark_nulls(&self, nulls: bool) -> Result<Mask> {
        Mask::filled(&self.stream, self.len(), |words| unsafe {
            choosing::mark_nulls(&self.stream, each(self.len()), self.cells(), nulls.into(), words)
        })
    }

    /// How many rows are not null.
    pub fn count(&self) -> Result<usize> {
        self.is_not_null()?.count()
    }
}

impl Mask {
    fn filled(
        stream: &Stream,
        len: usize,
        fill: impl FnOnce(&mut Buffer<u32>) -> gpu::Result<()>,
    ) -> Result<Self> {
        let mut words = stream.alloc(len.div_ceil(32))?;
        fill(&mut words)?;
        Ok(Self { stream: stream.clone(), len, words })
    }

    pub(crate) fn where_not(stream: &Stream, numbers: &Buffer<u32>, blank: u32) -> Result<Self> {
        Self::filled(stream, numbers.len(), |words| unsafe {
            choosing::mark_filled(stream, each(numbers.len()), numbers, blank, words)
        })
    }

    /// The rows that both choose.
    pub fn and(&self, other: &Self) -> Result<Self> {
        self.combine(other, false)
    }

    /// The rows that either chooses.
    pub fn or(&self, other: &Self) -> Result<Self> {
        self.combine(other, true)
    }

    fn combine(&self, other: &Self, either: bool) -> Result<Self> {
        check_same_device(&self.stream, &other.stream)?;
        ensure!(
            self.len == other.len,
            "one mask has {} rows, and the other {}",
            self.len,
            other.len
        );
        Self::filled(&self.stream, self.len, |words| unsafe {
            choosing::combine(
                &self.stream,
                each(words.len()),
                &self.words,
                &other.words,
                either.into(),
                words,
            )
        })
    }

    /// How many rows are marked.
    pub fn count(&self) -> Result<usize> {
        Ok(self.block_counts()?.1)
    }

    /// How many marks each block's words have, and how many there are in all.
    fn block_counts(&self) -> Result<(Buffer<u32>, usize)> {
        let config = self.a_thread_a_word();
        let mut counts = self.stream.alloc(config.grid_dim.x as usize)?;
        // SAFETY: there is a thread for each word, and a count for each block.
        unsafe { selecting::count_marks(&self.stream, config, &self.words, &mut counts)? };
        let total = self.stream.clone_dtoh(&counts)?.into_iter().sum::<u32>();
        Ok((counts, total as usize))
    }

    fn a_thread_a_word(&self) -> LaunchConfig {
        ops::covering(self.words.len(), LISTING_THREADS as usize, LISTING_THREADS)
    }

    /// As `ranks` and then `rows`, in two launches.
    pub(crate) fn listed(&self) -> Result<Buffer<u32>> {
        let (counts, total) = self.block_counts()?;
        let mut rows = self.stream.alloc(total)?;
        // SAFETY: the counts are those of this launch's blocks, and there is room for their total.
        unsafe {
            selecting::list_marked(
                &self.stream,
                self.a_thread_a_word(),
                &self.words,
                &counts,
                &mut rows,
            )?
        };
        Ok(rows)
    }

    /// How many marks come before each word, and how many there are in all.
    pub(crate) fn ranks(&self) -> Result<(Buffer<u32>, usize)> {
        let mut counts = self.stream.alloc(self.words.len() + 1)?;
        unsafe {
            choosing::count_bits(&self.stream, each(counts.len()), &self.words, &mut counts)?
        };
        starts_and_total(&self.stream, &counts)
    }

    /// The numbers of the marked rows, in order. The arguments are from `ranks`.
    pub(crate) fn rows(&self, starts: &Buffer<u32>, total: usize) -> Result<Buffer<u32>> {
        let mut rows = self.stream.alloc(total)?;
        let len = self.len as u32;
        unsafe {
            choosing::list_rows(&self.stream, each(self.len), &self.words, starts, len, &mut rows)?
        };
        Ok(rows)
    }
}
