//! Reading CSV files as people really save them. It happens on the host, on all its cores.
//!
//! Whatever has to be guessed is said in [`Csv::notes`], and whatever cannot be is an error with its
//! line. `docs/files.md` lists the rules.

#![warn(missing_docs)]

mod cells;
mod columns;
mod decode;
mod join;
mod keys;
mod lines;
mod options;
mod part;
mod pieces;
mod records;
mod row_names;
mod table;
#[cfg(test)]
mod tests;
mod wanted;

pub use options::{Format, Options};
pub use wanted::{Chosen, Others, Wanted, find_column};

use anyhow::{Context, Result, bail};
use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

/// The most bytes in a file, both before and after gzip.
pub const MOST_BYTES: u64 = 1 << 30;
/// The most columns in a file.
pub const MOST_COLUMNS: usize = 10_000;

/// The most that the wanted columns of a file can hold, as known before they are read.
#[derive(Debug, Clone, Copy)]
pub struct Size {
    /// How many rows.
    pub rows: u64,
    /// How many columns.
    pub columns: u64,
    /// The bytes of all their text.
    pub text: u64,
}

/// A file that has been read.
pub struct Csv {
    /// Its columns, each of `i64`, `f64` or text.
    pub table: RecordBatch,
    /// What was guessed or left out, to be shown to whoever owns the file.
    pub notes: Vec<String>,
    /// Each row's line in the file.
    pub lines: Vec<usize>,
    /// For each column that is text, why it is not numbers.
    why_text: Vec<Option<String>>,
    has_lines: bool,
}

impl Csv {
    /// Reads a file of up to [`MOST_BYTES`], which may be gzipped.
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let read = || {
            let bytes = decode::read(File::open(path)?)?;
            Self::read(bytes.into(), options.into(), None, |_| Ok(()), pieces::usual_len)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// As [`open`](Self::open), for a file that is in memory.
    pub fn parse(bytes: &[u8], options: Options) -> Result<Self> {
        Self::read(bytes.into(), options.into(), None, |_| Ok(()), pieces::usual_len)
    }

    /// Reads only the `wanted` columns, unless `check` refuses their size. Keys that are written
    /// differently stay different.
    pub fn read_columns(
        file: File,
        format: Format,
        wanted: Wanted,
        check: impl Fn(Size) -> Result<()>,
    ) -> Result<Self> {
        Self::read(decode::read(file)?.into(), format, Some(wanted), check, pieces::usual_len)
    }

    /// A table from another kind of file, which has no lines: its rows are numbered from 1.
    pub fn from_table(table: RecordBatch, notes: Vec<String>) -> Self {
        let mut why_text = Vec::new();
        for column in table.columns() {
            let is_text = column.as_string_opt::<i32>().is_some();
            why_text.push(is_text.then(|| "the file stores it as text".to_owned()));
        }
        let lines = (1..=table.num_rows()).collect();
        Self { table, notes, lines, why_text, has_lines: false }
    }

    /// Where a row is in the file, such as `line 12`; or `row 11`, in a file with no lines.
    pub fn place(&self, row: usize) -> String {
        let word = if self.has_lines { "line" } else { "row" };
        format!("{word} {}", self.lines[row])
    }

    /// `piece_len` is given the bytes and the columns of the table. It makes no difference to the result.
    fn read(
        bytes: Cow<[u8]>,
        Format { options, encoding }: Format,
        wanted: Option<Wanted>,
        check: impl Fn(Size) -> Result<()>,
        piece_len: impl Fn(usize, usize) -> usize,
    ) -> Result<Self> {
        let mut notes = Vec::new();
        let text = decode::text(bytes, encoding, &mut notes)?;
        let mut head = table::Head::find(&text, options, &mut notes)?;
        if let Some(wanted) = wanted {
            // A wrong name is reported below, when it is known which columns are real.
            let chosen = wanted.among(&head.names, &mut Vec::new());
            head.kept = chosen.map(|chosen| chosen.all).unwrap_or_default();
        }
        let columns = head.kept.len() as u64;
        let check_rows = |rows| check(Size { rows: rows as u64, columns, text: text.len() as u64 });
        let piece_len = piece_len(head.body.len(), head.width);
        let mut pieces = pieces::read(&head, piece_len, options.decimal, check_rows)?;
        head.tidy(&pieces, &mut notes);
        let chosen = wanted.map(|wanted| wanted.among(&head.names, &mut notes)).transpose()?;

        let mut why_text = columns::settle(&head, &mut pieces, options.decimal)?;
        if let Some(chosen) = chosen {
            let key = head.kept.partition_point(|column| *column < chosen.key);
            let must_be_numbers = chosen.key_is_value || options.decimal.is_some();
            let why = keys::keep_apart(&head, &mut pieces, key, must_be_numbers, &mut notes)?;
            why_text[key] = why_text[key].take().or(why);
        }
        notes.extend(columns::missing_words(&head, &pieces));

        // Joining holds the columns twice, so let the text go first.
        let names: Vec<_> = head.kept.iter().map(|column| head.names[*column].clone()).collect();
        drop(text);
        let (columns, lines) = join::join(pieces, names.len())?;
        let named = names.iter().zip(columns).map(|(name, column)| (name, column, true));
        let table = RecordBatch::try_from_iter_with_nullable(named)?;
        Ok(Self { table, notes, lines, why_text, has_lines: true })
    }

    /// The place of a column, whatever its name's case.
    pub fn find(&self, name: &str) -> Result<usize> {
        find_column(
            self.table.schema_ref().fields().iter().map(|field| field.name().as_str()),
            name,
        )
    }

    /// As [`find`](Self::find), for a column that must be numbers. If not, the error says which cell.
    pub fn find_numbers(&self, name: &str) -> Result<usize> {
        let at = self.find(name)?;
        match &self.why_text[at] {
            Some(reason) => bail!("the column `{name}` is not all numbers: {reason}"),
            None => Ok(at),
        }
    }
}
