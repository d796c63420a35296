//! Reading CSV files as people really save them. It happens on the host.
//!
//! Whatever has to be guessed is said in [`Csv::notes`], and whatever cannot be is an error with its
//! line. `docs/libraries.md` lists the rules.

#![warn(missing_docs)]

mod cells;
mod decode;
mod records;
mod table;

use anyhow::{Context, Result, bail};
use arrow_array::RecordBatch;
use std::fs::File;
use std::path::Path;

/// The most bytes in a file, both before and after gzip.
pub const MOST_BYTES: u64 = 1 << 30;

/// Each of these is guessed unless it is given.
#[derive(Debug, Clone, Copy, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// What lies between fields [default: a guess among , ; | tab and spaces]
    #[arg(long, requires = "csv")]
    pub delimiter: Option<char>,
    /// Whether the first row names the columns [default: a guess]
    #[arg(long = "header", value_name = "HEADER", requires = "csv")]
    pub has_header: Option<bool>,
    /// The decimal mark, . or , [default: a guess]
    #[arg(long, requires = "csv", value_parser = decimal_mark)]
    pub decimal: Option<char>,
}

fn decimal_mark(text: &str) -> Result<char> {
    text.parse().ok().filter(|mark| ".,".contains(*mark)).context("it is either . or ,")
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
}

impl Csv {
    /// Reads a file of up to [`MOST_BYTES`], which may be gzipped.
    pub fn open(path: &Path, options: Options) -> Result<Self> {
        let read = || Self::parse(&decode::read(File::open(path)?)?, options);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// As [`open`](Self::open), for a file that is in memory.
    pub fn parse(bytes: &[u8], options: Options) -> Result<Self> {
        let mut notes = Vec::new();
        let text = decode::text(bytes, &mut notes)?;
        let rows = table::Rows::find(&text, options, &mut notes)?;
        let (columns, why_text): (Vec<_>, _) =
            cells::columns(&rows, options, &mut notes).into_iter().unzip();
        let named = rows.names.iter().zip(columns).map(|(name, column)| (name, column, true));
        let table = RecordBatch::try_from_iter_with_nullable(named)?;
        Ok(Self { table, notes, lines: rows.lines, why_text })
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

/// The place of `wanted` among `names`. Case and spaces at the ends matter only if they must.
pub fn find_column<'n>(names: impl Iterator<Item = &'n str>, wanted: &str) -> Result<usize> {
    let (names, fold) = (names.collect::<Vec<_>>(), |name: &str| name.trim().to_lowercase());
    let alike: Vec<_> = (0..names.len()).filter(|at| fold(names[*at]) == fold(wanted)).collect();
    match (names.iter().position(|name| *name == wanted), &alike[..]) {
        (Some(at), _) | (None, &[at]) => Ok(at),
        _ => bail!("there is no column `{wanted}`; the columns are `{}`", names.join("`, `")),
    }
}
