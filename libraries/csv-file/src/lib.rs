//! Reading CSV files as people really save them. It happens on the host, on all its cores.
//!
//! Whatever has to be guessed is said in [`Csv::notes`], and whatever cannot be is an error with its
//! line. `docs/files.md` lists the rules.

#![warn(missing_docs)]

mod cells;
mod columns;
mod decode;
mod part;
mod pieces;
mod records;
mod table;

use anyhow::{Context, Result, bail};
use arrow_array::RecordBatch;
use rayon::prelude::*;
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
        Self::parse_in_pieces(bytes, options, pieces::usual_len)
    }

    /// `piece_len` is given the bytes and the columns of the table. It makes no difference to the result.
    fn parse_in_pieces(
        bytes: &[u8],
        options: Options,
        piece_len: impl Fn(usize, usize) -> usize,
    ) -> Result<Self> {
        let mut notes = Vec::new();
        let text = decode::text(bytes, &mut notes)?;
        let mut head = table::Head::find(&text, options, &mut notes)?;
        let mut pieces =
            pieces::read(&head, piece_len(head.body.len(), head.width), options.decimal)?;
        head.tidy(&pieces, &mut notes);
        let why_text = columns::settle(&head, &mut pieces, options.decimal)?;
        notes.extend(columns::missing_words(&head, &pieces));
        let (columns, lines) = columns::join(&head, &pieces)?;
        // On one core, freeing the pieces would take a good part of the whole time.
        pieces.into_par_iter().for_each(drop);
        let named = head.names.iter().zip(columns).map(|(name, column)| (name, column, true));
        let table = RecordBatch::try_from_iter_with_nullable(named)?;
        Ok(Self { table, notes, lines, why_text })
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

#[cfg(test)]
mod tests {
    use super::*;

    /// All that a reader can see of the result.
    fn seen(text: &str, piece_len: usize) -> String {
        match Csv::parse_in_pieces(text.as_bytes(), Options::default(), |_, _| piece_len) {
            Ok(csv) => {
                format!("{:?} {:?} {:?} {:?}", csv.table, csv.notes, csv.lines, csv.why_text)
            }
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn where_a_file_is_cut_makes_no_difference() {
        // Past the sample, so that only the pieces see what comes late.
        let long = |late: &str| format!("a,b\n{}{late}", "1,2\n".repeat(200));
        for (text, expected) in [
            ("a,b\n1,\"x\n2,y\n\"\"\n\"\n\n3,z\n".into(), "[2, 7]"),
            ("a,b\n1,\"\n\"\n2,\"\n\"\n3,\"\n\"".into(), "[2, 4, 6]"),
            ("a;b\n1.500;x\n2;y\n2,5;z\n".into(), "1500.0"),
            ("a,b\n-0,x\n2.5,y\n".into(), "-0.0"),
            ("a,b\n9007199254740993,x\n2.5,y\n".into(), "line 2 has `9007199254740993`"),
            ("a,b\n9007199254740993,x\n2.5,y\nlots,z\n007,z".into(), "line 4 has `lots`"),
            ("a,b,\n1,NA,\nnan,-,\n3,x,\nTotal,NA,\n".into(), "2 cell(s) such as `NA` on line 2"),
            ("a;b\n1;x\n1,500;y\n".into(), "line 3 has `1,500`, which could be thousands"),
            (long("3\n4,\"5\n"), "line 202 has 1 field(s)"),
            (long("3,\"4\n5,6\n"), "line 202: a quote opens and never closes"),
        ] {
            let whole = seen(&text, usize::MAX);
            assert!(whole.contains(expected), "{text:?} gives {whole}");
            for piece_len in 1..24 {
                assert_eq!(seen(&text, piece_len), whole, "{text:?} in pieces of {piece_len}");
            }
        }
    }
}
